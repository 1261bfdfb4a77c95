// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 8 4
static int i = 0;
void f(inout float x) {
    x += 7;
    i = 2;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    f(r[i]);
    return r;
}
