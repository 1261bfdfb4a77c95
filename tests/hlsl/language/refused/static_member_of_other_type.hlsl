// error = 'K::n' was declared as float
struct K {
    static float n;
};
static int K::n = 2;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K::n;
}
