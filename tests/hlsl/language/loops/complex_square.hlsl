// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -5.6875 -0.25 -5.6875 -0.25
int n = 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2 z = b.xx;
    for (int i = 0; i < n; i++) z = float2(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + b.xy;
    return z.xyxy;
}
