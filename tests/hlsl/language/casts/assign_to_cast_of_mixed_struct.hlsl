// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 -1.5 0 0
struct S {
    int i;
    float f;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    S s = {1, 2};
    (float2)s = b.zy;
    return float4(s.i, s.f, 0, 0);
}
