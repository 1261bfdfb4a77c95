// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 8 13 0 0
int n = 6;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = 0, y = a.x;
    for (int i = 0; i < n; i++) {
        float z = x + y;
        x = y;
        y = z;
    }
    return float4(x, y, 0, 0);
}
