// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6515 9826 13137 3648
int n = 2;
float4 k[4] = {1, 2, 3, 4, 10, 20, 30, 40, 100, 200, 300, 400, 5, 6, 7, 8};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int j = a.x;
    float4 s = k[j];
    [loop] for (int i = 0; i < n; i++) {
        s += k[j].yzwx * s.x;
        s += k[i + 2];
    }
    return s;
}
