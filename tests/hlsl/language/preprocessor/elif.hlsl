// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 20 20 20 20
#define N 2
#if N == 1
#define K 10
#elif N * 2 == 4 && !defined M
#define K 20
#else
#define K 30
#endif

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K;
}
