// error = the loop never ends
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    for (float t = 0; t = 1; t += 0.1) a++;
    return a;
}
