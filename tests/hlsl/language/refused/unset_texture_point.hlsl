// error = 't'
sampler s;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 t;
    t.xy = a.xy;
    t.w = 0;
    return tex2Dlod(s, t);
}
