// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 3 3 3
#define N 2
#define GLUE(x, y) x##y

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float v2 = 3, vN = 4;
    return GLUE(v, N);
}
