// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 5.5 11 16.5 22
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float4 n = 0;
    for (float t = 0; t < 1; t += 0.1) n += a * t;
    return n;
}
