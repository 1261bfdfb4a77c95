// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 5.5 16.5 24.75 32
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return abs(max(b, -2)) + abs(min(b, a)) * 10;
}
