// error = f does not set all of its out parameter 'v'
void f(out float4 v) {
    v.x = 1;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 c;
    f(c);
    return c.x;
}
