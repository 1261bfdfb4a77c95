// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 7 7 7 7
void f(out float4 x) {
    x = 7.5;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int4 r = a;
    f((float4)r);
    return r;
}
