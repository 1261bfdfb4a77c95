#if uses_factor
layout(std140) uniform TextureFactor { vec4 u_texture_factor; };
#endif
#if uses_constants
layout(std140) uniform StageConstants { vec4 u_stage_constants[8]; };
#endif
#if uses_bump
float luminance(int stage, float stored) { return saturate(stored * bump_luminance(stage).x + bump_luminance(stage).y); }
#endif

void run_shader() {
    vec4 current = in_color0, temp = vec4(0.0), texel = vec4(0.0);
    $stages

#if adds_specular
    current.rgb = saturate(current.rgb + in_color1.rgb);
#endif
    out_color0 = current;
}
