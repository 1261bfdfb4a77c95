// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2.25 -3 0.5 -1.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 m = float2x2(a);
    (float4)m = b;
    return float4(m[1], m[0]);
}
