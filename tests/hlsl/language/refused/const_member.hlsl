// error = only a static member can be 'const'
struct S {
    const float x;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return 1;
}
