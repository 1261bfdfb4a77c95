// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 0 6 9
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int4 n = float4(4194303, 4194301, 1234567, 3999999) * a.x;
    return n / (int4)(float4(1, 3, 7, 10) * a.x) - float4(4194300, 1398100, 176360, 399990);
}
