// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 6 9 12
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 s = 0;
    for (int i = 0; i < 6 && s.x < 2.5; i++) s += a;
    return s;
}
