// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 0 0
struct C {
    float n;
    float f(float x) {
        return 1;
    }
    float f(float2 x) {
        return 2;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    C c = {0};
    return float4(c.f(a.x), c.f(a.xy), 0, 0);
}
