// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.132164 -0.792982 0.594737 0.594737
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return normalize(b.zxw).yzxx;
}
