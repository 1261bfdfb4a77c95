// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2 3.25 4
void f(float x, out int whole, inout float2 rest) {
    whole = x;
    rest.y += x - whole;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a;
    f(b.z, r.x, r.wz);
    return r;
}
