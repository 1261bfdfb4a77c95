$header

$viewport
#if sizes_points
layout(std140) uniform PointSize { vec4 u_point_size[2]; };  // size, least, most; scale A, B, C
#endif

$attributes
$absent_inputs

vec4 $outputs;

#if varyings
out Varyings {
    $varyings
} next;
#endif

#if clip_planes
layout(std140) uniform ${plane_space}Planes { vec4 u_planes[$clip_planes]; };
out float gl_ClipDistance[$clip_planes];
#endif

$body

#if adds_depth_bias
layout(std140) uniform DepthBias { float u_depth_bias; };

// Direct3D adds the bias after clipping, so it moves no vertex out of the depth range.
float biased(vec4 position) {
    float moved = position.z + position.w * u_depth_bias / $depth_span;
    return 0.0 <= position.z && position.z <= position.w ? clamp(moved, 0.0, position.w) : moved;
}
#endif

// Direct3D's row 0 is OpenGL's row 0, and its pixel centres lie on whole numbers. Stopping just short of
// half a pixel keeps the top-left rule on edges that pass exactly through centres.
vec4 to_opengl(vec4 position) {
    vec2 half_pixel = (0.5 - $edge_margin) * 2.0 / u_viewport.zw;
#if ignores_depth
    position.z = 0.0;  // Without a depth test, a pretransformed z never clips.
#elif adds_depth_bias
    position.z = biased(position);
#endif
    return vec4(vec2(position.x, -position.y) + half_pixel * position.w, 2.0 * position.z - position.w, position.w);
}

// Passes that differ in their pixel state must still agree on depth.
invariant gl_Position;

void main() {
    $unwritten
    run_shader();
#if fog_from_specular
    out_fog0.x = out_color1.a;
#endif
#if sizes_points
    gl_PointSize = out_psize0.x = min(max(out_psize0.x, u_point_size[0].y), u_point_size[0].z);
#endif
    $passes
#if clip_planes
    for (int i = 0; i < $clip_planes; i++) gl_ClipDistance[i] = dot(u_planes[i], $clip_point);
#endif
    gl_Position = to_opengl(out_position0);
}
