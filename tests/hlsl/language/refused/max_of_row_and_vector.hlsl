// error = max cannot combine a vector and a matrix
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float1x3 m = a.xyz;
    return float4(max(m, b * 2), 0);
}
