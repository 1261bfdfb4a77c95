// error = the loop never ends
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    while (true) a++;
    return a;
}
