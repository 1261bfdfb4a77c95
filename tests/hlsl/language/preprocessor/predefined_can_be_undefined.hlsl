// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 4 4 4 4
#undef D3DX

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float D3DX = 4;
    return D3DX;
}
