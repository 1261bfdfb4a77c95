// error = the arguments (float4) do not fit f(float)
void f(out float x) {
    x = 1;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 v;
    f(v);
    return v;
}
