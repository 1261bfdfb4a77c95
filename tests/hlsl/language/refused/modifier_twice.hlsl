// error = 'const' is given twice
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    const const float x = 1;
    return x;
}
