// error = '+=' cannot be used on bool
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    bool s = false;
    s += 1;
    return s;
}
