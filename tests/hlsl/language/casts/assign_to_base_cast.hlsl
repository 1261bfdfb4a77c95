// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -1.5 3 4
struct B {
    float2 p;
};
struct D : B {
    float2 q;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = (D)a;
    B base = {b.xy};
    (B)d = base;
    return float4(d.p, d.q);
}
