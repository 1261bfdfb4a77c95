// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 18 18 18 18
#define GLUE(x, y) x##y

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float xy = 3;
    return GLUE(x, y) + GLUE(1, 5);
}
