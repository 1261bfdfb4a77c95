// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 3 1 0
int n = 4;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = a.x, y = a.y, z = a.z;
    [loop] for (int i = 0; i < n; i++) {
        float t = x;
        x = y;
        y = z;
        z = t;
    }
    return float4(x, y, z, 0);
}
