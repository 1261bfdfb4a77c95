// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = -1 2 1 1
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4((vector<int, 2>)b.yz, (vector<bool, 2>)b);
}
