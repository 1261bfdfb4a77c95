// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 12 2 12 4
static int n = 0;
int next() {
    return n++;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    r[next()] += 10;
    r[next()] *= 3;
    r.w = n;
    return r;
}
