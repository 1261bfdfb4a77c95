// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.0675352 -0.405211 0.911725 -12
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 v = a * b;
    v.xyz = normalize(v.xyz);
    return v;
}
