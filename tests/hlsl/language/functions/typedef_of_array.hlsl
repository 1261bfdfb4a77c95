// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 4 1 2
typedef float2 Pair[2];

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    Pair p = {a};
    return float4(p[1], p[0]);
}
