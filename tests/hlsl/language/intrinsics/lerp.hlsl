// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2.75 -1.75 8.125 -4.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return lerp(a, b, b.x) + lerp(1, 3, b);
}
