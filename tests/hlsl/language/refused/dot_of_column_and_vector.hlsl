// error = dot cannot combine a vector and a matrix
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float3x1 m = a.xyz;
    return dot(m, b);
}
