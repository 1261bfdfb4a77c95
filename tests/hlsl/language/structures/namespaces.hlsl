// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 8 8 8 8
namespace A {
    static float k = 2;
    struct S {
        float x;
    };
    float f(S s) {
        return s.x * k;
    }
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    A::S s = {a.z};
    return A::f(s) + A::k;
}
