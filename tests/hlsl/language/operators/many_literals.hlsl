// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2.25 7.75 -8 28.375
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return a * float4(1.5, 2.5, 3.5, 4.5) + float4(4.5, 1.5, 2.5, 7) + b.yxwz * float4(2.5, 2.5, 7, 1.5);
}
