// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 0.25 0.25 2.25
sampler s;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 c = tex2D(s, b.xz);
    c.a *= a.z;
    return c;
}
