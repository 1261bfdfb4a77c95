// error = min cannot combine a vector and a matrix
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 m = float2x2(a);
    return (float4)min(b, m);
}
