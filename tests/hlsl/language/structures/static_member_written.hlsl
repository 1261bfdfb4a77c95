// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 5 5 5 5
struct K {
    static float n;
    float x;
};
static float K::n = 2;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    K::n += a.z;
    return K::n;
}
