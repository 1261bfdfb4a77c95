// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.570073 0.52585 1.00008 0.157273
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return normalize(b) + normalize(a.xy).xyxy;
}
