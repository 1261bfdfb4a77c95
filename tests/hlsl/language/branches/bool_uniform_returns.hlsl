// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -3 6.75 -12
bool on = true;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    if (on) return a * b;
    return b;
}
