// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 3 0.5 0.75
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int i = 5;
    i *= b.x;
    int j = 7;
    j /= 2.0;
    return float4(i, j, 3 / 2 * b.x, 3 * b.x / 2);
}
