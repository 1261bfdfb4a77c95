// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 4 4 4 4
int n = 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s = 0;
    for (int i = 1; i < n; i++) s += a.y;
    return s;
}
