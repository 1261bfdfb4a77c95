// error = '?:' cannot choose float3x3 by float2x2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 c = float2x2(b - 0.5);
    float3x3 m = float3x3(a, b, 1);
    return (float4)(c ? m : -m);
}
