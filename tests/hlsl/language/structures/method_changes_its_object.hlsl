// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 8 4 0 0
struct C {
    float n;
    float read() {
        return n * 2;
    }
    float add(float x) {
        n += x;
        return read();
    }
};

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    C c = {1};
    float r = c.add(a.z);
    return float4(r, c.n, 0, 0);
}
