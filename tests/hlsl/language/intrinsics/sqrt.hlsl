// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 11.7071 9.06263 8.00555 7.44721
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return sqrt(a) + rsqrt(a) * 10 + 1 / sqrt(a + 1);
}
