// error = a matrix cannot be both row_major and column_major
typedef row_major float2x2 M;
column_major M m : register(c0);

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (float4)m;
}
