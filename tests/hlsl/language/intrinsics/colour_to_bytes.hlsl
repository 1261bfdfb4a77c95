// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 153.001 102.001 51.0004 204.002
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return D3DCOLORtoUBYTE4(a / 5);
}
