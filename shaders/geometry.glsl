#version 330 core

#if points
layout(points) in;
layout(triangle_strip, max_vertices = 4) out;
#elif lines
layout(lines) in;
layout(line_strip, max_vertices = 3) out;
#else
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
#endif

$viewport

#if varyings
in Varyings {
    $varyings
} corners[];

out Varyings {
    $varyings
} next;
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
#if fills_points
    gl_PointSize = gl_in[corner].gl_PointSize;
#endif
    $clip_distances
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
// OpenGL leaves a line's last pixel out, so a second line, one pixel long, goes on from its end.
void main() {
    for (int corner = 0; corner < 2; corner++) {
        copy_corner(corner, vec2(0.0));
        EmitVertex();
    }
    vec4 from = gl_in[0].gl_Position, to = gl_in[1].gl_Position;
    vec2 along = (to.xy * from.w - from.xy * to.w) * u_viewport.zw;
    float longer = max(abs(along.x), abs(along.y));
    copy_corner(1, longer > 0.0 ? along / longer : vec2(1.0, 0.0));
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
