// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -65.625 -65.625 -65.625 -65.625
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4x3 m = float4x3(a, b, a.wzyx * b);
    return determinant(m);
}
