// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.546302 -14.1006 -1.23867 0.142556
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return tan(b);
}
