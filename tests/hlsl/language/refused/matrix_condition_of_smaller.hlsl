// error = '?:' cannot choose float2x2 by float3x3
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float3x3 c = float3x3(b - 0.5, b, 1);
    float2x2 m = float2x2(a);
    return (float4)(c ? m : -m);
}
