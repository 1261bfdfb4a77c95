// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 -1.5 2 0.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float3x2 m = transpose(float2x3(a, b.xy));
    return float4(m[2], m[1]);
}
