// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 4 4 3 -2
static const float S = 2;
float4 k = float4(S * 2, sqrt(16), 7 / 2, -S);

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return k;
}
