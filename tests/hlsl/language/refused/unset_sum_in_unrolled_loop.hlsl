// error = 's'
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 s;
    [unroll] for (int i = 0; i < 3; i++) s += a;
    return s;
}
