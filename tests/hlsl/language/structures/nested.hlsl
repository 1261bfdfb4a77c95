// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 4 9 4
struct I {
    float2 p;
};
struct O {
    I i[2];
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    O o = {a};
    o.i[0] = o.i[1];
    o.i[1].p.x = 9;
    return (float4)o;
}
