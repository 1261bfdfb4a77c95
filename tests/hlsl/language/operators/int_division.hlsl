// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 -4 3 5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int4 n = a * 7;
    return n / int4(2, -3, 7, 5);
}
