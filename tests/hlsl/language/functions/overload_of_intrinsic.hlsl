// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2.25 2.25 2.25 2.25
float max(float3 x) {
    return max(x.x, max(x.y, x.z));
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return max(b.xyz);
}
