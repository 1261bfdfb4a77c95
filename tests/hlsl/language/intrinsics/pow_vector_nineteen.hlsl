// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 2.74878e-08 -31.948 -31.948 -31.948
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return pow(b.xyy / 1.25, 19).xyzz;
}
