// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.22313 4.75683 1.09861 2.18702
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(exp(b.y), exp2(b.z), log(a.z), log2(a.z) + log10(a.w));
}
