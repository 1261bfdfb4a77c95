// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 1 1 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float1x4 c = b - 0.5;
    return (c ? 1 : 2).wzyx;
}
