// error = 'x'
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x;
    if (a.x > 0) x += 1;
    return x;
}
