// error = '+' cannot combine float4x1 and float1x4
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float1x4 m = b;
    float4x1 n = a;
    return n + m;
}
