// error = length needs a vector, not float2x2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 m = float2x2(a);
    return length(m);
}
