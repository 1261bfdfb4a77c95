// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2 2 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[4] = {a};
    float t[2] = (float[2])s;
    return t[1];
}
