// error = '+' cannot combine float2x3 and float3x2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x3 m = float2x3(a, b.xy);
    float3x2 n = float3x2(b, a.zw);
    float2x2 r = m + n;
    return (float4)r;
}
