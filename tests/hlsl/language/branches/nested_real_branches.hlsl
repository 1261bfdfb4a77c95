// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 -4.5 9 -15
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    [branch] if (b.x > 0) {
        r += 1;
        [branch] if (b.y > 0) r *= 2;
        else r *= b;
    }
    return r;
}
