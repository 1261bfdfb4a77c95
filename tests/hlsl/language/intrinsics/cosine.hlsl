// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.0707377 -0.210793 0.893006 -0.911049
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return cos(b * 3);
}
