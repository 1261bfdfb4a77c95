// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 15 32 51 72
int n = 0;
float4 k[4] = {1, 2, 3, 4, 10, 20, 30, 40, 100, 200, 300, 400, 5, 6, 7, 8};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int j = a.x, m = a.z;
    float4 s = k[m] * a;
    [loop] for (int i = 0; i < n; i++) s *= k[j];
    return s + k[j];
}
