// error = '?:' cannot choose float2 by bool4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (b > 0 ? a.xy : b.xy).xyxy;
}
