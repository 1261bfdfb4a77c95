// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 5 5 5 5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = a.y;
    x += x++;
    return x;
}
