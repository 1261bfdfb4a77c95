// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 3 1
float kind(float x) {
    return 1;
}
float kind(int x) {
    return 2;
}
float kind(bool x) {
    return 3;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(kind(a.x), kind((int)a.x), kind(a.x > 0), kind(1.0h));
}
