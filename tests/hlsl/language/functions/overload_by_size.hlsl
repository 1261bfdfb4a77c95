// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 4 0
float kind(float x) {
    return 1;
}
float kind(float2 x) {
    return 2;
}
float kind(float4 x) {
    return 4;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(kind(a.x), kind(a.xy), kind(a), 0);
}
