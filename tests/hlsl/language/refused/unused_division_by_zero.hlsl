// error = division by zero
#if 0 && 1 / 0
#define K 1
#else
#define K 2
#endif

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K;
}
