// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 4 6 8
int n = 0;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 s = a * 2;
    [loop] for (int i = 0; i < n; i++) s = b * i;
    return s;
}
