// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 12 0 -0.75
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(saturate(a.y * a.z), a.z * a.w, saturate(b.x + b.y), b.z + b.w);
}
