// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 7 4
void f(inout int j, out float x) {
    x = 7;
    j = 2;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    int i = 0;
    f(i, r[i]);
    return r;
}
