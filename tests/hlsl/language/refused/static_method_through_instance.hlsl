// error = K has no method 'twice'
struct K {
    float x;
    static float twice(float v) {
        return 2 * v;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    K k = {1};
    return k.twice(a.z);
}
