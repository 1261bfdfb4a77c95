// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -14 -25 -47.5 -52
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return -(a * 3) * 5 + -(b + 1) * 2 + (-(a.x + 2) + 7);
}
