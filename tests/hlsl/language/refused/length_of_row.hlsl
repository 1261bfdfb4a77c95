// error = length needs a vector, not float1x3
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float1x3 m = a.xyz;
    return length(m);
}
