// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 1 1 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = 0.1, y = 0.2, z = 0.3;
    return float4(x + y == z, x * 3 > z, x == 0.1, x == 0.1f);
}
