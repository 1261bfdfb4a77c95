// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 5 6 7 8
float f(float4 x) {
    x *= 2;
    return x.y;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 v = a;
    return f(v) + v;
}
