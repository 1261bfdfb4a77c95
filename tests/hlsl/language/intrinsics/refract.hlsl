// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -0.160357 -0.320713 -0.933503 -0.160357
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return refract(normalize(-a.xyz), float3(0, 0, 1), 0.6).xyzx;
}
