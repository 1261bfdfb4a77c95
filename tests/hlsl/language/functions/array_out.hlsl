// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 3 4 1 2
void fill(out float2 s[2], float4 v) {
    s[0] = v.zw;
    s[1] = v.xy;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2 s[2];
    fill(s, a);
    return float4(s[0], s[1]);
}
