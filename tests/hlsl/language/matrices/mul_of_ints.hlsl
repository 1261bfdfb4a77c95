// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -1 -1 -1 -1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int2x2 m = int2x2(a);
    return mul(m, (int2)b.zw).xyxy / 4;
}
