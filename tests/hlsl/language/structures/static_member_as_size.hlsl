// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 4 4 4 4
struct K {
    static const int n;
};
static const int K::n = 2;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[K::n] = {a.zw};
    return s[1];
}
