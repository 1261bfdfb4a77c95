// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 100 8 0 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    #line 100
    return float4(__LINE__,
    #line 7 "other"

    __LINE__, 0, 0);
}
