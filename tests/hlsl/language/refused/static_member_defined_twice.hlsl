// error = 'K::n' is not a static member that waits for its definition
struct K {
    static const int n = 5;
};
static const int K::n = 3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K::n;
}
