// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 2 1 4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[4] = {a};
    return ((float2x2)s)._21_12_11_22;
}
