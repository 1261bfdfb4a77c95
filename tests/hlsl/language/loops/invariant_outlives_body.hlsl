// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -30.0348 31.4689 -77.8061 -5.33277
int n = 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 k = a * b, s = 0;
    [loop] for (int i = 0; i < n; i++) {
        s += k;
        s = s * s.yzwx * 0.01 + s.wxyz * a;
    }
    return s;
}
