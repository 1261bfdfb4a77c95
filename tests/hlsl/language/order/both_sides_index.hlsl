// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 20 2 3 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[4] = {a};
    int i = 0;
    s[i++] = s[i++] * 10;
    return float4(s[0], s[1], s[2], i);
}
