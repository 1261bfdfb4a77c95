// error = 'length' is a variable here, so it cannot be called
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float length = length(a);
    return length;
}
