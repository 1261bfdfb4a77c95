// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -1 -1 -1 -1
#ifdef DIRECT3D_VERSION
#define K DIRECT3D_VERSION
#else
#define K -1
#endif

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K;
}
