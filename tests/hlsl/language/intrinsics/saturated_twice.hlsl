// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0 0.5 0 0.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return saturate(-saturate(b * a) + 0.5) + saturate(-saturate(b + a));
}
