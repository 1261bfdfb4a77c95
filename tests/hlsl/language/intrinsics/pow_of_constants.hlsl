// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -8 -0.125 -128 4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(pow(-2, 3), pow(-2, -3), pow(-2, 7), pow(-2, 2));
}
