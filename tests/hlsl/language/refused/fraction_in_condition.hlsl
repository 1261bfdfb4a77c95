// error = expected a whole number, not '1.5'
#define V 1.5
#if V > 1
#define K 1
#else
#define K 2
#endif

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K;
}
