// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 7 0 0
struct C {
    float n;
    void add(float x) {
        n += x;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    C c[2] = {a.xy};
    c[a.x].add(5);
    return float4(c[0].n, c[1].n, 0, 0);
}
