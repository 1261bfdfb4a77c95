// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 3 2 4
void f(inout float2x2 m) {
    m = transpose(m);
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    f((float2x2)r);
    return r;
}
