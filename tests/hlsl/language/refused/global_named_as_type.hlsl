// error = 'float3' is already the name of a type
static float float3;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return 1;
}
