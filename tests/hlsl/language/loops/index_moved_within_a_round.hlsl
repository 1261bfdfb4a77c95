// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 115 226 337 448
int n = 2;
float4 k[4] = {1, 2, 3, 4, 10, 20, 30, 40, 100, 200, 300, 400, 5, 6, 7, 8};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int j = a.x;
    float4 s = b;
    for (int i = 0; i < n; i++) {
        s = max(s, k[j]);
        j++;
        s += k[j];
    }
    return s;
}
