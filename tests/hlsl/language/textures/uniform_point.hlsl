// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.25 0.5625 0.25 0.75
sampler s;
float2 at = {0.3, 0.6};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return tex2D(s, at);
}
