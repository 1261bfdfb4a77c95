// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1.8 -2.4 8.15 -11.8
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 x = a * b;
    return saturate(x) + x + saturate(-(a * 0.2 - 1));
}
