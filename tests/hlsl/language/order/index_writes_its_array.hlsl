// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 0 0 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[4] = {a};
    float x = s[s[0] = 0];
    return float4(x, s[0], 0, 0);
}
