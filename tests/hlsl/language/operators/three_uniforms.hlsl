// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 19 32 47 64
float4 p = {1, 2, 3, 4}, q = {5, 6, 7, 8}, r = {9, 10, 11, 12};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return p * q + r + (p.x * p.y + p.z) * a;
}
