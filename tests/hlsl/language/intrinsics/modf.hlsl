// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -10.5 20.25 -30
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 whole;
    float4 part = modf(b, whole);
    return whole * 10 + part;
}
