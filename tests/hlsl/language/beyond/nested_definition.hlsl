// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 4 1 2
struct O {
    struct I {
        float2 p;
    } i;
    float2 q;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    O o = {a};
    return float4(o.q, o.i.p);
}
