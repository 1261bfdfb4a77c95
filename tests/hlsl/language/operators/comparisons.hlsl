// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 35 26 44 44
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (a < 2) + (a <= 2) * 2 + (a > 2) * 4 + (a >= 2) * 8 + (a == 2) * 16 + (a != 2) * 32;
}
