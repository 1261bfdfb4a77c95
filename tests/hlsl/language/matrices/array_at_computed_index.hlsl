// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -52 -53.75 -55.5 -57.25
float4x4 m[2] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return mul(b, m[(int)a.x]);
}
