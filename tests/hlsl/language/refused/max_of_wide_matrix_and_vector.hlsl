// error = max cannot combine a vector and a matrix
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x3 m = float2x3(a, b.xy);
    return max(m, b.xyz).xyzz;
}
