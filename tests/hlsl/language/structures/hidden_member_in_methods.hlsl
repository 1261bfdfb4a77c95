// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 0 0
struct B {
    float x;
    float f() {
        return x;
    }
};
struct D : B {
    float x;
    float g() {
        return x;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = {a.xy};
    return float4(d.f(), d.g(), 0, 0);
}
