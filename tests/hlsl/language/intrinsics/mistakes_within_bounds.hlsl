// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 1 1 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x;
    return float4(max(saturate(x), 2), frac(x) < 2, saturate(abs(a.x) / 0), min(abs(a.y) / 0, 1));
}
