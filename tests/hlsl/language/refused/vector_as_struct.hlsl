// error = cannot convert float4 to S for 's'
struct S {
    float4 v;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    S s = a;
    return s.v;
}
