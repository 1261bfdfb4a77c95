// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 9 2 2 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float2x2 c = float2x2(b - 0.5);
    return (float4)(c ? a.y : 9);
}
