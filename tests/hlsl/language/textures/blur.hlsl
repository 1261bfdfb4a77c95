// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 0.221154 0.25 0.75
sampler s;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 c = 0;
    for (int i = -12; i <= 12; i++) c += tex2D(s, b.xz + float2(0, i * 0.013)) * (13 - abs(i));
    return c / 169;
}
