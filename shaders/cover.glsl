#version 330 core

uniform vec4 u_shift;

// One triangle over the whole viewport unless it is shifted, halfway into the depth range.
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0) + u_shift;
}
