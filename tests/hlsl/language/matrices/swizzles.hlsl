// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2.25 9 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float3x3 m = float3x3(a, b, 9);
    return float4(m._m01_m20, m._33_12);
}
