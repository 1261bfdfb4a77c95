// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 1.5 0 0
int n = 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = b.y, y = b.w;
    [loop] for (int i = 0; i < n; i++) {
        float t = x;
        x = abs(y);
        y = abs(t);
    }
    return float4(x, y, 0, 0);
}
