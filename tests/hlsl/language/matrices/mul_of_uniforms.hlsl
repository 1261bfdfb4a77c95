// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 9 49.5 48.25 9
float3x3 m = {1, 2, 3, 4, 5, 6, 7, 8, 10}, n = {2, 0, 1, -1, 3, 2, 0, 1, 1};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return mul(b.xyz, mul(m, n)).xyzx;
}
