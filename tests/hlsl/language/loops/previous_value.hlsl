// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 15 7 0 0
int n = 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = a.x, last = 0;
    [loop] for (int i = 0; i < n; i++) {
        last = x;
        x = x * 2 + 1;
    }
    return float4(x, last, 0, 0);
}
