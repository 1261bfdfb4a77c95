// error = cannot convert float[2] to int[2] for 't'
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[2] = {a.xy};
    int t[2] = s;
    return t[0];
}
