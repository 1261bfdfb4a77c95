// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 10 10 10 10
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float3 v = float3(a.x, b.y, a.w);
    float r = 0;
    [branch] if (b.y > 0) r = dot(v, b.xyz);
    return r + dot(v, a.xyz);
}
