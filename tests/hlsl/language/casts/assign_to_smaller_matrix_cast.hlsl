// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2.25 -3 7 7
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float3x3 m = 7;
    (float2x2)m = float2x2(b);
    return float4(m[1], m._13);
}
