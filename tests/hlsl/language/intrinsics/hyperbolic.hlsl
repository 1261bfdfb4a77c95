// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -2.12928 2.35241 -0.905148 0.978026
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(sinh(b.y), cosh(b.y), tanh(b.y), tanh(b.z));
}
