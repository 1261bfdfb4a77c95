// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.7 -0.8125 -7.75 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(a.x * 0.3 + a.y * 0.5 - a.z * 0.2, (b.x + b.y - b.z) / 4, a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w, -(a.x + a.y) + a.w);
}
