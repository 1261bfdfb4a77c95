// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 16 22 28 34
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (a * 3 * 0.5 + 1 + 2 - 0.5) * 4;
}
