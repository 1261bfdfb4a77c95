// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2 0 0
float f(float2 x) {
    return 2;
}
float f(float4 x) {
    return 4;
}
float g(float x, float y) {
    return 1;
}
float g(float2 x, float2 y) {
    return 2;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(f(a.xyz), g(a.x, a.yz), 0, 0);
}
