// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 1 1 1
#if defined(D3DX) && defined(DIRECT3D)
#define K 1
#else
#define K 0
#endif

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K;
}
