// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.6 1.175 0.8 0.15
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return frac(b) + frac(b.wzyx * 0.3);
}
