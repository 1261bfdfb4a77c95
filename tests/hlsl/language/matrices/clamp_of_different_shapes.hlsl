// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 2 -1.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x4 m = float2x4(a, b);
    float3x2 n = float3x2(b, a.zw);
    return (float4)clamp(m, n, 2);
}
