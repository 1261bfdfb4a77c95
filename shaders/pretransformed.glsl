// Screen coordinates go back to clip space, so that rhw gives perspective-correct interpolation.
void run_shader() {
    float w = in_position0.w == 0.0 ? 1.0 : 1.0 / in_position0.w;
    vec2 across = (in_position0.xy - u_viewport.xy) / u_viewport.zw * 2.0 - 1.0;
    out_position0 = vec4(across.x, -across.y, in_position0.z, 1.0) * w;
    $copies
    $texcoords
#if specular_fog
    out_fog0.x = $specular_alpha;
#endif
}
