// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 10.65 20.65 20.975 30.65
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 e;
    float4 m = frexp(a * 1.3, e);
    return e * 10 + m;
}
