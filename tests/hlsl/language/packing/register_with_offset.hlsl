// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// c0 = 1 2 3 4
// c1 = 5 6 7 8
// pixel = 5 6 7 8
float4 k : register(c0[1]);

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return k;
}
