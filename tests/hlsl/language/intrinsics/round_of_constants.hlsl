// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 -1 3 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return round(float4(0.5, -1.5, 2.5, -0.5));
}
