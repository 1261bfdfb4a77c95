// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1.41421 0.353553 4.75683 0.125
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return pow(2, b);
}
