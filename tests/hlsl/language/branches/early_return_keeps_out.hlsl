// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 0 0
void f(float x, out float y) {
    y = 1;
    if (x > 0) return;
    y = 2;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float p, q;
    f(a.x, p);
    f(-a.x, q);
    return float4(p, q, 0, 0);
}
