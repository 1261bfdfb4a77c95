// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 0.5 -1.5 2.25 -3
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return clamp(b, -1.#INF, 1.#INF);
}
