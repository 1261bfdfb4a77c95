// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 6 2 3 1
struct C {
    float n;
    void add(float x) {
        n += x;
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    C c[4] = {a};
    int i = 0;
    c[i++].add(5);
    return float4(c[0].n, c[1].n, c[2].n, i);
}
