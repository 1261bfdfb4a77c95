// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 1 0 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int n = 0;
    bool c = a.x > 0 || ++n;
    return float4(n, c, 0, 0);
}
