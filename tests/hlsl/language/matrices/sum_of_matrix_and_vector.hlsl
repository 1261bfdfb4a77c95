// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1.5 0.5 5.25 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 m = float2x2(a);
    return (float4)(m + b);
}
