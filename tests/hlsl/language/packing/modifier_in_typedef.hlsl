// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// c0 = 1 2 3 4
// c1 = 5 6 7 8
// pixel = 1 2 5 6
typedef row_major float2x2 M;
#pragma pack_matrix(column_major)
M m : register(c0);

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (float4)m;
}
