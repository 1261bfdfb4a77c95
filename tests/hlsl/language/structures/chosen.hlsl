// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -1.5 2.25 -3
struct S {
    float2 p, q;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    S s = {a}, t = {b};
    S r = s;
    if (a.x > 0) r = t;
    return (float4)r;
}
