// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 1 1 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(a.z > a.y > a.x, a.x < a.y == 1, !a.x == 0, !!b.y);
}
