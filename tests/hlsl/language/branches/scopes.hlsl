// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 8 8 8 8
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = 1;
    {
        float x = 2;
        x++;
    }
    if (a.x > 0) {
        float a = 5;
        x += a;
    }
    return x + a.y;
}
