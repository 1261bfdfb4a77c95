// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 6 6 6
struct K {
    static float twice(float x) {
        return 2 * x;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K::twice(a.z);
}
