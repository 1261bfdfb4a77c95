// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 11 0.5 0.125 11
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return lit(b.x, b.x, a.z) + lit(b.y, b.x, a.z) * 10;
}
