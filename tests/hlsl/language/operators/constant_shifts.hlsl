// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 19 4 18 8
static const int K = 1 << 4 | 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(K, K >> 2, K & ~1, 1u << 3);
}
