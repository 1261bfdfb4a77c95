#version 330 core

uniform sampler2D u_frame;
uniform vec4 u_ramp[192];  // 256 levels of red, of green and of blue

out vec4 color;

float ramped(int channel, float value) {
    int entry = 256 * channel + int(value * 255.0 + 0.5);
    return u_ramp[entry / 4][entry % 4];
}

void main() {
    vec4 pixel = texelFetch(u_frame, ivec2(gl_FragCoord.xy), 0);
    color = vec4(ramped(0, pixel.r), ramped(1, pixel.g), ramped(2, pixel.b), 1.0);
}
