// error = cannot convert float[4] to float4 for 'v'
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[4] = {a};
    float4 v = s;
    return v;
}
