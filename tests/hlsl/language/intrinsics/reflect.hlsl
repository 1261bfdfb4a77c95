// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1.46792 0.596227 5.10566 1.19245
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return reflect(a, normalize(b));
}
