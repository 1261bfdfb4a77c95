// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 11 11 11 11
float f(float x, float y) {
    return x * 10 + y;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float i = a.x;
    return f(i, i++);
}
