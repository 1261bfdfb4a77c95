// error = '?:' cannot choose float4 by bool2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (b.xy > 0 ? a : b).xyxy;
}
