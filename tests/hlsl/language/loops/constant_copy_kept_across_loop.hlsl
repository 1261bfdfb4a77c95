// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 10 16 24
int n = 0;
float4 p = {1, 2, 3, 4}, q = {5, 6, 7, 8};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 s = a;
    [loop] for (int i = 0; i < n; i++) s = s * p + q;
    return s * p + q;
}
