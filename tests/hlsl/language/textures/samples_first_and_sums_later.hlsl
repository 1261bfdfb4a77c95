// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.59625 0.91625 0.38 1.14
sampler s;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 t[16];
    for (int i = 0; i < 16; i++) t[i] = tex2D(s, b.xz + i * 0.051);
    float4 c = 0;
    for (int j = 0; j < 16; j++) c += t[j] * (j + 2);
    return c / 100;
}
