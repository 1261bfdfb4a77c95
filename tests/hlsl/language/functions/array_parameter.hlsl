// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 1 0 0
float sum(float s[3]) {
    s[0] += s[1];
    return s[0] + s[2];
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[3] = {a.xyz};
    return float4(sum(s), s[0], 0, 0);
}
