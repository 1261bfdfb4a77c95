// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 38.9559 38.9559 38.9559 38.9559
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return abs(pow(b.y, 7)) + pow(a.z, 7) / 100;
}
