// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2 2 2
static float k = 2;
#define k (k + 1)

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return k;
}
