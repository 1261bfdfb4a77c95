// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1.625 6.375 3.9375 12.75
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (a - b) * b.z + b;
}
