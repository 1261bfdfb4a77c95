// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 1 0.5 -3
struct S {
    int i;
    bool b;
    float2 f;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    S s = (S)b.zyxw;
    return float4(s.i, s.b, s.f);
}
