// error = the arguments (D) do not fit f(B)
struct B {
    float x;
};
struct D : B {
    float y;
};
float f(B s) {
    return s.x;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    D d = {a.zw};
    return f(d);
}
