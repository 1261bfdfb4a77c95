// error = a cast cannot be 'out'
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return (out float4)a;
}
