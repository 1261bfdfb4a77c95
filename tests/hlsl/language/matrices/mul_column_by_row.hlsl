// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -1.5 1 -3
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (float4)mul((float2x1)a.xy, (float1x2)b.xy);
}
