// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 1 1 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float1x4 m = b;
    float4x1 n = a;
    return max(n, m);
}
