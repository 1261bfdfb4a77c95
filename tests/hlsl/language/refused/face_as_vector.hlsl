// error = VFACE must have one component
float4 main(float2 face : VFACE) : COLOR {
    return face.x;
}
