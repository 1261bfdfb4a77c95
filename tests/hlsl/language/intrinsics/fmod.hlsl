// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.0999999 -0.3 0.45 -0.6
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return fmod(b * 3, a * 0.7);
}
