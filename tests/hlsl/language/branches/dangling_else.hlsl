// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 2 2 2
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float r = 0;
    if (a.x > 0) if (a.y < 0) r = 1;
    else r = 2;
    return r;
}
