// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 3 3 3
struct K {
    static const int n;
    float x;
};
static const int K::n = 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K::n;
}
