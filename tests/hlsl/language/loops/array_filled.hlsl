// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 12 6 2 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[4];
    for (int i = 0; i < 4; i++) s[3 - i] = a[i] * i;
    return float4(s[0], s[1], s[2], s[3]);
}
