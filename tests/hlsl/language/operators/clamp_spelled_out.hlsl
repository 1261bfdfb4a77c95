// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1.75 0 6.625 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return min(max(b, 0), 1) + max(min(b * 0.25, 1), 0) * 10 + min(max(b, 1), 0);
}
