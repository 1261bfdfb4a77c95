// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 -2 1 -4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int4 n = a * float4(7, -7, 7, -7);
    return n % int4(3, 4, -4, -8);
}
