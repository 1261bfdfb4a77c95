// error = tex2D takes no matrix
sampler s;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float1x2 m = a.xy;
    return tex2D(s, m);
}
