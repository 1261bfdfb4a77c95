// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 21 21 21 21
static float k = 1;
namespace A {
    static float k = 2;
    namespace B {
        float f() {
            return k * 10 + ::k;
        }
    }
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return A::B::f();
}
