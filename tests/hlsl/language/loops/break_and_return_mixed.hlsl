// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -1 -1 2 -1
float4 f(float4 a, float stop) {
    [unroll] for (int i = 0; i < 4; i++) {
        if (a[i] > stop) break;
        if (a[i] > 2.5) return i;
    }
    return -1;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(f(a, 1.5).x, f(a, 2.5).x, f(a, 3.5).x, f(b, 3).x);
}
