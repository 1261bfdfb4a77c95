// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 5 0 0
static float g = 1;
void f(float x) {
    if (x > 0) return;
    g = 5;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    f(a.x);
    float first = g;
    f(-a.x);
    return float4(first, g, 0, 0);
}
