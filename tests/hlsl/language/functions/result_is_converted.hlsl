// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 -1 1 2
int f(float x) {
    return x;
}
float2 g(float4 v) {
    return v;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(f(b.z), f(b.y), g(a));
}
