// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 0.5 -1.5 2.25
struct S {
    float x;
    float3 y;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    ((S)r).y = b.xyz;
    return r;
}
