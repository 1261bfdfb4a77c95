// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 6 3 4
struct B {
    float2 p;
};
struct D : B {
    float2 q;
};
void f(inout B x) {
    x.p *= 3;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = (D)a;
    f((B)d);
    return (float4)d;
}
