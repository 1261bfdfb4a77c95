#version 330 core

#if points
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
#elif lines
layout(lines) in;
layout(line_strip, max_vertices = 2) out;
#else
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
#endif

uniform vec4 u_viewport;  // x, y, width, height

#if varyings
in Varyings {
    $varyings
} corners[];

out Varyings {
    $varyings
} next;
#endif

#if clip_planes
in gl_PerVertex {
    vec4 gl_Position;
    float gl_PointSize;
    float gl_ClipDistance[$clip_planes];
} gl_in[];

out float gl_ClipDistance[$clip_planes];
#endif

invariant gl_Position;

void copy_corner(int corner, vec2 pixels_moved) {
    gl_Position = gl_in[corner].gl_Position;
    gl_Position.xy += pixels_moved * 2.0 / u_viewport.zw * gl_Position.w;
    $copies
#if wraps
    // D3DRS_WRAPn: take the shorter way round from the first corner.
    $wraps
#endif
#if clip_planes
    for (int i = 0; i < $clip_planes; i++) gl_ClipDistance[i] = gl_in[corner].gl_ClipDistance[i];
#endif
}

#if points
// OpenGL drops a point whose centre leaves the viewport. Direct3D clips it like the square it is.
void main() {
    for (int i = 0; i < 4; i++) {
        vec2 uv = vec2(i % 2, i / 2);
        copy_corner(0, (uv - 0.5) * gl_in[0].gl_PointSize);
        $sprite_coordinates
        EmitVertex();
    }
}
#elif last_pixel
// OpenGL leaves a line's last pixel out, so the line grows by one.
void main() {
    vec4 from = gl_in[0].gl_Position, to = gl_in[1].gl_Position;
    vec2 along = from.w > 0.0 && to.w > 0.0 ? (to.xy / to.w - from.xy / from.w) * u_viewport.zw : vec2(0.0);
    copy_corner(0, vec2(0.0));
    EmitVertex();
    copy_corner(1, along / max(max(abs(along.x), abs(along.y)), 1e-9));
    EmitVertex();
}
#else
void main() {
    for (int corner = 0; corner < gl_in.length(); corner++) {
        copy_corner(corner, vec2(0.0));
        EmitVertex();
    }
}
#endif
