// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.325 0.325 0.325 1
sampler s;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(dot(tex2D(s, b.xz).rgb, float3(0.3, 0.59, 0.11)).xxx, 1);
}
