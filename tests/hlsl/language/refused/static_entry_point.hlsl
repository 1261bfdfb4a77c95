// error = 'main' is static, so it cannot be an entry point
static float4 main() : COLOR {
    return 1;
}
