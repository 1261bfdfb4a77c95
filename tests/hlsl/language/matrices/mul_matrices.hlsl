// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 5 -7.5 10.5 -16.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (float4)mul(float2x2(a), float2x2(b));
}
