// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 11 12 2 3
struct L {
    float3 d;
    float2 r[2];
};
L lights[2] = {1, 2, 3, 4, 5, 6, 7, {8, 9, 10}, {{11, 12}, {13, 14}}};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(lights[1].r[0], lights[0].d.yz);
}
