// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.25 0.25 0.25 0.75
sampler s;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return tex2D(s, float2(b.z, a.z * 0.1));
}
