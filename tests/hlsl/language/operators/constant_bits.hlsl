// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 5 -6 -4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(6 & 3, 6 ^ 3, ~5, -8 >> 1);
}
