// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 12 12 12 12
struct B {
    float x;
    float f() {
        return x;
    }
};
struct D : B {
    float f() {
        return B::f() + 10;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = {a.y};
    return d.f();
}
