// a = 1 2 3 4
// b = 0.5 -1.5 2.25 -3
// pixel = 23 23 23 23
float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : COLOR {
    float s = 0;
    for (int i = 0; i < 4; i++) {
        switch ((int)a[i]) {
            case 2: s += 10;
            break;
            case 3: s *= 2;
            break;
            default: s += 1;
            break;
        }
    }
    return s;
}
