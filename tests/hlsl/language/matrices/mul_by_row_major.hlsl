// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -19.75 -21.5 -26.25 71
row_major float4x3 m = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(mul(b, m), mul(m, a.xyz).w);
}
