// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 6 6 6
struct K {
    float x;
    float f(float y);
};
float K::f(float y) {
    return x * y;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    K k = {a.z};
    return k.f(a.y);
}
