// error = a constant is infinite or not a number, as after a division by zero
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return smoothstep(1, 1, a);
}
