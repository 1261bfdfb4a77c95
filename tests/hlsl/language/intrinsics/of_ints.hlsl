// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 1 1 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int i = a.z;
    return float4(abs(-i) / 2, max(i, 1) / 2, clamp(i, 0, 5) / 2, dot(int2(i, 1), int2(1, 2)) / 2);
}
