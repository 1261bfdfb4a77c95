// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 7 6 1 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(a.x + a.y * a.z, -a.y * -a.z, a.w / a.y / a.y, a.w - a.y - a.x);
}
