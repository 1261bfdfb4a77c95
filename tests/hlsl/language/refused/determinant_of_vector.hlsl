// error = determinant needs a matrix, not float4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return determinant(a);
}
