// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 1 0 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (float4)(float2x2(a) > float2x2(b + 1));
}
