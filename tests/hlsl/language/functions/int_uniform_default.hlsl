// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2 -2 1 0
int2 k = {2.7, -2.7};
bool on = 5;

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(k, on, 0);
}
