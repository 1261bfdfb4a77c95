// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2.25 3 12
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(a.xy + float2(0, 0.25), a.zw * float2(1, 3));
}
