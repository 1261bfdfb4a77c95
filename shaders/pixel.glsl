$header

#if varyings
in Varyings {
    $varyings
} previous;
#endif

$inputs

$outputs
#if writes_depth
vec4 out_depth0 = vec4(0.0);
#endif

$projections

#if uses_bump
layout(std140) uniform Bump { vec4 u_bump[16]; };  // for each stage: the matrix; the luminance's scale and offset
mat2 bump_matrix(int stage) { return mat2(u_bump[2 * stage]); }
vec2 bump_luminance(int stage) { return u_bump[2 * stage + 1].xy; }
#endif
#if uses_position
vec4 pixel_position() { return vec4(floor(gl_FragCoord.xy), gl_FragCoord.zw); }
#endif
#if uses_face
float pixel_face() { return gl_FrontFacing ? 1.0 : -1.0; }
#endif

$body

#if alpha_test
layout(std140) uniform AlphaReference { vec4 u_alpha_reference; };
#endif
#if fogs
layout(std140) uniform FogColor { vec4 u_fog_color; };
#endif

$table_fog

void main() {
    run_shader();
#if alpha_test
    // In sixteenths of an 8-bit step, so that interpolation's rounding cannot upset an equality.
    float alpha = round(out_color0.a * 255.0 * 16.0), reference = u_alpha_reference.x * 16.0;
    if (!($alpha_test)) discard;
#endif
#if table_fog
    float clearness = fog_factor(u_fog.w != 0.0 ? in_position0.w : in_position0.z / in_position0.w);
#elif fogs
    float clearness = in_fog0.x;
#endif
#if fogs
    out_color0.rgb = mix(u_fog_color.rgb, out_color0.rgb, saturate(clearness));
#endif
#if writes_depth
    gl_FragDepth = out_depth0.x;
#endif
}
