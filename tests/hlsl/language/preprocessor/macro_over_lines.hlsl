// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 4 6 8
#define SUM(x, y) \
    (x + \
     y)

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return SUM(a, float4(1, 2, 3, 4));
}
