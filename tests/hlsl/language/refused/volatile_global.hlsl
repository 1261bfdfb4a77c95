// error = a global variable cannot be 'volatile'
volatile float k;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return 1;
}
