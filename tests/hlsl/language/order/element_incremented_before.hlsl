// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 10 11 30 211
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a * 10;
    int i = 0;
    float x = ++r[i++];
    return float4(r.xyz, x + i * 100);
}
