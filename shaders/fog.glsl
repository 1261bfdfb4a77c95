layout(std140) uniform Fog { vec4 u_fog; };  // end, 1 / (end - start), density, and whether the projection has perspective

// 1 is clear and 0 is all fog.
float fog_factor(float depth) {
#if linear
    return (u_fog.x - depth) * u_fog.y;
#elif squared
    return exp(-(depth * u_fog.z) * (depth * u_fog.z));
#else
    return exp(-depth * u_fog.z);
#endif
}
