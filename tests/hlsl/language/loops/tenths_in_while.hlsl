// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 11 11 11 11
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float n = 0, t = 0;
    while (t < 1) {
        t += 0.1;
        n += a.x;
    }
    return n;
}
