// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 7 8 3 4
void f(out float2 x) {
    x = float2(7, 8);
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    f((float2)r);
    return r;
}
