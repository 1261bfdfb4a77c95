// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 12 24 36 48
int n = 3;
float4 k[3] = {1, 2, 3, 4, 10, 20, 30, 40, 100, 200, 300, 400};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 s = a;
    for (int i = 0; i < n - 1; i++) s += k[i];
    return s;
}
