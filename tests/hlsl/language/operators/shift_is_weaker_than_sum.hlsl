// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 4 4 12 5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(1 << 1 + 1, 16 >> 3 - 1, 1 + 2 << 2, 6 & 3 + 1 | 1);
}
