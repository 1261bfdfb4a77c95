// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -1 2 0
struct S {
    float3 p;
    float q;
};
struct T {
    float x;
    int2 y;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    S s = {b};
    T t = (T)s;
    return float4(t.x, t.y, 0);
}
