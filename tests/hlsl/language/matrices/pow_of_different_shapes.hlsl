// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 0.353553 22.6274 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x3 m = float2x3(a, a.xy);
    float3x2 n = float3x2(b, a.zw);
    return (float4)pow(m, n);
}
