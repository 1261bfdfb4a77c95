// error = '?:' cannot choose float2x2 by bool4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 m = float2x2(a);
    return (float4)(b > 0 ? m : -m);
}
