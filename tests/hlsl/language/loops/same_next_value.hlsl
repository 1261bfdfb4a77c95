// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 20 20 0 0
int n = 2;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = a.x, y = a.y;
    for (int i = 0; i < n; i++) x = y = x * 3 + y;
    return float4(x, y, 0, 0);
}
