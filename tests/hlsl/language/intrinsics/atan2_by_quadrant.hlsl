// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.463651 -0.643503 2.49809 -2.49809
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return atan2(b, float4(1, 1, -1, -1) * a);
}
