// error = '?:' cannot choose float3x2 by float2x3
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x3 c = float2x3(b - 0.5, 0, 1);
    float3x2 m = float3x2(a, b.xy);
    return (float4)(c ? m : -m);
}
