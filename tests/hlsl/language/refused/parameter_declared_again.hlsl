// error = 'x' is declared twice
float f(float x) {
    float x = 2;
    return x;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return f(1);
}
