// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 7 0 0
int n = 3;
float k[4] = {5, 6, 7, 8};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int j = 0;
    float v = 0;
    [loop] for (int i = 0; i < n; i++) {
        v = k[j];
        j++;
    }
    return float4(j, v, 0, 0);
}
