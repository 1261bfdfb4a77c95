// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 4 6 8
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a * 2;
    [branch] if (b.y > 0) r = r * r + b;
    return r;
}
