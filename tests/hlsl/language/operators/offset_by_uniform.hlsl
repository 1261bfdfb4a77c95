// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1.25 2 2.5 4
float2 texel = {0.25, 0.5};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return a + float4(texel.x, 0, -2 * texel.x, 0);
}
