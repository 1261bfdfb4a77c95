// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 6 6 6
struct K {
    static const float n;
    float x;
    float f() {
        return n * x;
    }
};
static const float K::n = 2;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    K k = {a.z};
    return k.f();
}
