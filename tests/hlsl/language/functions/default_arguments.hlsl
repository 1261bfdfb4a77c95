// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 21 3 6 0
float f(float x, float y = 10, float2 z = float2(1, 2)) {
    return x + y * z.y;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(f(a.x), f(a.x, 1), f(a.x, 1, 5), 0);
}
