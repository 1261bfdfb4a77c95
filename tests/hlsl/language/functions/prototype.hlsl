// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 7 7 7 7
float g(float x);
float f(float x) {
    return g(x) + 1;
}
float g(float y) {
    return y * 2;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return f(a.z);
}
