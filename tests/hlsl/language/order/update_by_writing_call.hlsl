// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 12 12 12 12
static float g = 1;
float f() {
    g = 10;
    return 2;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    g += f();
    return g;
}
