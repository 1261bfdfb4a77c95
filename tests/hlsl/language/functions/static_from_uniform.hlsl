// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 7 14 21 28
float k = 3;
static float g = k * 2;
static float h = g + 1;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return h * a;
}
