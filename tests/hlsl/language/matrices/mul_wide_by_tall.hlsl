// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 14 4.5 -1.375 -13.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (float4)mul(float2x3(a, b.xy), float3x2(b, a.zw));
}
