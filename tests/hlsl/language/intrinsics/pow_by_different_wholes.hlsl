// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 4 27 1024
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return pow(-a, float4(1, 2, 3, 5));
}
