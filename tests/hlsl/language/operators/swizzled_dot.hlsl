// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -5.5 -0.5 -9 9
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(dot(a.xzw, b.wyx), dot(a.yxwz, b), dot(a.wx, b.yw), dot(a.xxy, b.zzz));
}
