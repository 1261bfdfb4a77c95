// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 12 12 12 12
static const float TURN = 6.28318530718;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float n = 0;
    for (float t = 0; t < TURN; t += TURN / 12) n += a.x;
    return n;
}
