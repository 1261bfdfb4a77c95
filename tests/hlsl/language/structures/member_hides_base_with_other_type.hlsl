// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 12 13 14
struct B {
    float x;
};
struct D : B {
    float3 x;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = (D)a;
    d.x += 10;
    return (float4)d;
}
