// error = 'K::n' needs a value, here or outside its structure
struct K {
    static float n;
    float x;
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return K::n + 1;
}
