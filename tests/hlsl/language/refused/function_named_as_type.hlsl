// error = 'float2' is already the name of a type
float float2() {
    return 1;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return 1;
}
