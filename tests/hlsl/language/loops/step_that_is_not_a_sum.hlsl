// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 4 8 12 16
int n = 9;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 s = 0;
    for (int i = 0; i < n; i = i * 2 + 1) s += a;
    return s;
}
