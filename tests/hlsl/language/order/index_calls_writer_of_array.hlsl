// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 7 7 7 7
static float s[2] = {1, 2};
int f() {
    s[1] = 7;
    return 1;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return s[f()];
}
