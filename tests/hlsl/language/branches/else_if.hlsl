// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2 2 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    if (a.x > 1) return 1;
    else if (a.y > 1) return 2;
    return 3;
}
