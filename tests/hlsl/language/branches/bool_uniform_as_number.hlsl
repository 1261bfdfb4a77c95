// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 5 7 9
bool on = true;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    if (on) r *= 2;
    return r + on;
}
