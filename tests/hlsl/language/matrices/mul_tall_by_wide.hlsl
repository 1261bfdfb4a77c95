// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3.75 3 19 8
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float3x3 m = mul(float3x2(b, a.zw), float2x3(a, b.xy));
    return m._13_22_31_32;
}
