// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 27 32.25 18.5 40.5
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return a.wzyx.yzwx.rrga * 10 + b.abgr;
}
