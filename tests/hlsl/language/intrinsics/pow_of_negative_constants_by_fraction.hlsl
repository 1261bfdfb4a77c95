// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -32768 1.41421 1 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(pow(-2, 15), pow(2, 0.5), pow(0, 0), pow(0, 2));
}
