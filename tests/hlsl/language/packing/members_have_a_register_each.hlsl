// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// c0 = 1 2 3 4
// c1 = 5 6 7 8
// pixel = 5 6 1 0
struct S {
    float x;
    float2 y;
};
S s : register(c0);

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(s.y, s.x, 0);
}
