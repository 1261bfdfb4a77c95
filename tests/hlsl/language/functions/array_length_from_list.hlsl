// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -1.5 2.25 5 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s[][2] = {a.xy, {5, 6}, b.yz};
    return float4(s[2][0], s[2][1], s[1][0], 0);
}
