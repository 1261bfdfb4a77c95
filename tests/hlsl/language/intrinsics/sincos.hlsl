// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.479425 -0.997495 0.877583 0.0707373
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2 s, c;
    sincos(b.xy, s, c);
    return float4(s, c);
}
