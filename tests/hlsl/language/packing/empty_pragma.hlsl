// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// c0 = 1 2 3 4
// c1 = 5 6 7 8
// pixel = 1 5 2 6
#pragma pack_matrix(row_major)
#pragma pack_matrix()
float2x2 m : register(c0);

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (float4)m;
}
