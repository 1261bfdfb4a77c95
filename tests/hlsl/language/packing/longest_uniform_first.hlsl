// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// c0 = 1 2 3 4
// c1 = 5 6 7 8
// c2 = 10 20 30 40
// pixel = 11 25 32 46
float4 v;
float2x2 m;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return v + (float4)m;
}
