// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 32 5 0 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = a.x;
    int n = 0;
    while (x < a.w * 5) {
        x *= 2;
        n++;
    }
    return float4(x, n, 0, 0);
}
