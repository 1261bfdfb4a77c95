// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 1 1 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(0.1 + 0.2 == 0.3, 0.1 * 3 > 0.3, 1e-9 + 1 > 1, 0.1f + 0.2f == 0.3f);
}
