// error = max cannot combine a vector and a matrix
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float3x1 m = a.xyz;
    return float4(max(b * 2, m), 0);
}
