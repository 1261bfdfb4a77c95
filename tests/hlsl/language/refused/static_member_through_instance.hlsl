// error = K has no member 'n'
struct K {
    static const float n;
    float x;
};
static const float K::n = 2;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    K k = {a.z};
    return k.n * k.x;
}
