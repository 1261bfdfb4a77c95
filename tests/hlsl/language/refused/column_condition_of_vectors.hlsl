// error = '?:' cannot choose float4 by float4x1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4x1 c = b - 0.5;
    return c ? a : b;
}
