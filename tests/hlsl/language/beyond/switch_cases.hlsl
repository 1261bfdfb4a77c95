// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 1 7 4 1
float pick(int i) {
    float r = 9;
    switch (i) {
        case 0: case 1: r = 1;
        break;
        case 3: r = 4;
        break;
        default: r = 7;
        break;
    }
    return r;
}

float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    return float4(pick(a.x), pick(a.y), pick(a.z), pick(0));
}
