// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 8 5 7
static const float w[4] = {5, 6, 7, 8};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(w[a.x], w[a.z], w[0], w[a.y]);
}
