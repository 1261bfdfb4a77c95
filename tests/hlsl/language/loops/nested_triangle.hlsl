// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 10 10 10 10
int n = 4;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s = 0;
    for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) s += j + a.x;
    return s;
}
