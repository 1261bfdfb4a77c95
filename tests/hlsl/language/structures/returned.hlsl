// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 1 -3 2.25
struct S {
    float2 p, q;
};
S make(float4 v) {
    S s = {v.wzyx};
    return s;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(make(a).q, make(b).p);
}
