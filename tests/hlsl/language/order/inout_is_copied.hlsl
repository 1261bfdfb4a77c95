// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2 2 2
static float g = 1;
void f(inout float x) {
    g = 5;
    x += 1;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    f(g);
    return g;
}
