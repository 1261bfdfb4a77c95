// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 4 4 4 4
interface I {
    float f();
};
class C : I {
    float n;
    float f() {
        return n + 1;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    C c = {a.z};
    return c.f();
}
