// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 2 -1 -1
float2 find(float x) {
    for (int r = 0; r < 3; r++) for (int c = 0; c < 3; c++) if (r * 3 + c == x) return float2(r, c);
    return -1;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(find(a.w + 1), find(a.w * 5));
}
