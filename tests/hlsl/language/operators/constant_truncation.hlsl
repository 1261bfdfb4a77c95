// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 7 29 434 10
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4((int)(0.7 * 10), (int)(0.29 * 100), floor(4.35 * 100), (int)(1 / 0.1));
}
