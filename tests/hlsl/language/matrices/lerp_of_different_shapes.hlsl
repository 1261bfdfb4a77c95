// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.875 1.125 3.5625 -0.375
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x3 m = float2x3(a, b.xy);
    float4x2 n = float4x2(b, a);
    float3x3 t = 0.25;
    return (float4)lerp(m, n, t);
}
