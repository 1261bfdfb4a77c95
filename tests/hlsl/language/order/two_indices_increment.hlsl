// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 2 0 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 m = float2x2(a);
    int i = 0;
    float x = m[i++][i++];
    return float4(x, i, 0, 0);
}
