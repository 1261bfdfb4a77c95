// error = a function cannot be 'extern'
extern float f() {
    return 1;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return 1;
}
