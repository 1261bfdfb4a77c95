// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 1 1 1
static const float X = 0.1, Z = 0.3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(X * 3 == Z, X * 3 > Z, X == 0.1, X * 10 == 1);
}
