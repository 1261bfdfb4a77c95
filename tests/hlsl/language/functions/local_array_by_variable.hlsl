// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2.25 -3 1 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2 s[3] = {b, a.xy};
    return float4(s[a.x], s[a.y]);
}
