// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 2 1 0
struct B {
    float x;
    float y;
};
struct D : B {
    float x;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = {a.xyz};
    return float4(d.x, d.y, ((B)d).x, 0);
}
