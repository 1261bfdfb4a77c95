// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 7 2 9 4
bool on = true, off = false;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    if (on) r.x = 7;
    if (off) r.y = 8;
    else r.z = 9;
    if (!on) r.w = 0;
    return r;
}
