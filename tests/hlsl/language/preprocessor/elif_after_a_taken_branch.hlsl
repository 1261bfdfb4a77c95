// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 1 1 1
#if 1
#define K 1
#elif 0
#define K 2
#else
#define K 3
#endif

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K;
}
