// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 3 3 4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    vector<int, 2> i = a.xy * 1.6;
    matrix<half, 1, 2> h = a.zw;
    return vector(i, h);
}
