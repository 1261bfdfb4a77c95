// error = 'c'
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 c;
    c.rgb = a.rgb;
    return c;
}
