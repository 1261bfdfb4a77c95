// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 45 92 97 168
float4 k[4] = {1, 2, 3, 4, 10, 20, 30, 40, 100, 200, 300, 400, 5, 6, 7, 8};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    int2 j = a.xy;
    float4 s = k[j.x] * a;
    j.x += j.y;
    s += k[j.x];
    s.xy *= j;
    return s;
}
