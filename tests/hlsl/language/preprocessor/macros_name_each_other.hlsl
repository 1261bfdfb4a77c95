// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 5 0 0
static float k = 2, j = 5;
#define k (j + 1)
#define j (k * 10)

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(k, j, 0, 0);
}
