// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.25 -1.75 1.625 -3.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return b * 2.5 % float4(1, 2, -2, -4);
}
