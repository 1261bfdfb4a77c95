// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 4.5 2.25 1
sampler s;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float k = a.y * b.z;
    float r = tex2D(s, b.xz).r;
    return float4(r, k, r * k, 1);
}
