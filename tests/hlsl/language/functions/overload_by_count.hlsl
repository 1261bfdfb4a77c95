// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 15 15 15 15
float f(float x) {
    return x;
}
float f(float x, float y) {
    return x * y;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return f(a.z) + f(a.z, a.w);
}
