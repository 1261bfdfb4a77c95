// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -3 -1.5 0.5 2.25
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 s = b;
    for (int i = 0; i < 3; i++) for (int j = 0; j < 3 - i; j++) if (s[j] > s[j + 1]) {
        float t = s[j];
        s[j] = s[j + 1];
        s[j + 1] = t;
    }
    return s;
}
