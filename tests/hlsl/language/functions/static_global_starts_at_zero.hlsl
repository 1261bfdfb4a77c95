// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 2 0 0
static float4 g;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    g.y += a.y;
    return g;
}
