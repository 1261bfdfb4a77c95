// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 4 1 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 m = float2x2(a);
    float2 s[2] = (float2[2])m;
    return float4(s[1], s[0]);
}
