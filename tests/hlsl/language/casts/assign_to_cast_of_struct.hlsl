// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -1.5 2.25 4
struct S {
    float x;
    float2 y;
    float z;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    S s = (S)a;
    (float3)s = b.xyz;
    return (float4)s;
}
