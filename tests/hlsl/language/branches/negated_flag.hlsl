// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -3 6.75 -12
bool on = false, off = true;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    bool p = !on, q = !off;
    if (p) a *= b;
    if (q) a += 7;
    return a;
}
