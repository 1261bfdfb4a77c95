// error = the annotation 's' is declared twice
float k < string s = "a";
string s = "b";
>;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return 1;
}
