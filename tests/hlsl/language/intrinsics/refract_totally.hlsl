// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 0 -2.93874e-39 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return refract(normalize(-a.zyx), float3(0, 0, 1), 1.5).xyzx;
}
