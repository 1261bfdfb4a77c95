// error = transpose needs a matrix, not float4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(transpose(a)[2][0], 0, 0, 0);
}
