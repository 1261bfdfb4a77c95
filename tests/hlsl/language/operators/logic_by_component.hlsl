// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 0 3 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (a > 1 && b > 0) + 2 * (a > 3 || b > 0) + 4 * !(b - 0.5);
}
