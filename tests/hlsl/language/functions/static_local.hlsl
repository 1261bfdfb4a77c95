// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 11 12 0 0
float next() {
    static float calls = 10;
    return ++calls;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = next(), y = next();
    return float4(x, y, 0, 0);
}
