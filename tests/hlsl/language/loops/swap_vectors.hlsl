// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 -13 25.5 -26
int n = 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 x = a, y = b;
    [loop] for (int i = 0; i < n; i++) {
        float4 t = x;
        x = y;
        y = t;
    }
    return x * 10 + y;
}
