// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.523645 2.09444 -1.24904 0.463651
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(asin(b.x), acos(-b.x), atan(b.w), atan(b.x));
}
