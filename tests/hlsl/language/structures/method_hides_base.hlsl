// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 1 0 0
struct B {
    float x;
    float f() {
        return 1;
    }
};
struct D : B {
    float f() {
        return 2;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = {a.x};
    return float4(d.f(), ((B)d).f(), 0, 0);
}
