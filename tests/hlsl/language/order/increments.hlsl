// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 3 3 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = a.x;
    float p = x++, q = ++x, r = x--;
    return float4(p, q, r, x);
}
