// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2 0 0
int n = 2;
float k[4] = {2, 0, 3, 1};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float j = a.x, v = 0;
    [loop] for (int i = 0; i < n; i++) {
        v = k[j];
        j = v;
    }
    return float4(j, v, 0, 0);
}
