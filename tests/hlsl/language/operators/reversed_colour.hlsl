// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6.75 -3 0.5 -12
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 c = a * b;
    return c.bgra;
}
