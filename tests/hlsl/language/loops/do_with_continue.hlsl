// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 8 8 8 8
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x = 0, s = 0;
    do {
        x++;
        if (x == a.y) continue;
        s += x;
    } while (x < 4);
    return s;
}
