// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 1 1.5 10
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(3u / 2, 3l / 2, 3.f / 2, 1e1);
}
