// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 5 3 7 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(16777215 / 3 - 5592400, 2147483647 / 2 - 1073741820, 2147483647 % 10, 16777217 % 2);
}
