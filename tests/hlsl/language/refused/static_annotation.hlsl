// error = an annotation cannot be 'static'
float k < static string s = "a";
>;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return 1;
}
