// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.875 1.125 2.8125 2.25
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return a * (1 - b.x * 0.5) + b * (b.x * 0.5);
}
