// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 -90 1 -90
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float2(saturate(-dot(a, b) - 4.5), -dot(a, float4(1, 2, 3, 4)) * 3).xyxy;
}
