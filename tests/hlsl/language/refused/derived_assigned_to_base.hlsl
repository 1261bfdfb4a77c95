// error = cannot convert D to B for 's'
struct B {
    float x;
};
struct D : B {
    float y;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = {a.zw};
    B s = d;
    return s.x;
}
