// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 3 4 9
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 m = 0;
    m._12_21 = a.zw;
    m[1][1] = 9;
    return (float4)m;
}
