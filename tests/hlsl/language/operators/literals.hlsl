// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 16 8 15.5 65
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(0x10, 010, 1.5e1f + .5h, 'A');
}
