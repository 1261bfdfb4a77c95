// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 4 3 0 0
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float x, y;
    x = y = a.z;
    return (x += 1, float4(x, y, 0, 0));
}
