// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 30.2187 -82.8021 133.628 -165.604
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return degrees(b) + radians(a * 90);
}
