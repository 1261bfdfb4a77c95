// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2.25 -3 0.5 -1.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    struct {
        float2 p, q;
    } s = {b};
    return float4(s.q, s.p);
}
