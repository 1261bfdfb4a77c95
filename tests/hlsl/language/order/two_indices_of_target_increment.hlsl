// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 9 4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[2][2] = {a};
    int i = 0;
    s[i++][i++] = 9;
    return float4(s[0][0], s[0][1], s[1][0], s[1][1]);
}
