// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -3 0.5 -81 -81
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 r = a * b;
    r.xy = r.yx;
    r.zw *= r.wz;
    return r;
}
