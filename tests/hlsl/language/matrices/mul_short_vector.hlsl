// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 13.25 14.5 15.75 17
float4x4 m = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 17};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return mul(b.xyz, m);
}
