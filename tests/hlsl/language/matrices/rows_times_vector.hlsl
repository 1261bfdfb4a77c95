// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -17.375 17.1875 46.3125 9.4375
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4x4 m = float4x4(a, b, a * b, a + b);
    return mul(m, b) + mul(float3x4(a, b, a), float4x2(a, b))[1].xyxy;
}
