// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 -1 0 0.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    bool t = a.x > 0;
    return float4(t + t, -t, t / 2, t * 0.5);
}
