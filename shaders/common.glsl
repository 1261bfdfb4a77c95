#version 330 core

// A row-major D3DMATRIX read as columns is its transpose, so MATRIX(...) * v is Direct3D's v * M.
#define MATRIX(rows, first) mat4(rows[first], rows[first + 1], rows[first + 2], rows[first + 3])
#define saturate(x) clamp(x, 0.0, 1.0)

#if record_size
// For each instance: what changes from one object to the next
layout(std140) uniform Records { vec4 u_records[$record_size * $record_capacity]; };
#define RECORD(i) u_records[$record_size * $instance + (i)]
#endif

#if uses_floats
#if floats_in_table
uniform samplerBuffer u_constant_table;
#define FLOATS(i) texelFetch(u_constant_table, i)
#elif record_size
#define FLOATS(i) RECORD(i)
#else
layout(std140) uniform ${Stage}Floats { vec4 u_${stage}_float[$float_count]; };
#define FLOATS(i) u_${stage}_float[i]
#endif
vec4 constant(int i) { return uint(i) < ${float_count}u ? FLOATS(int(min(uint(i), ${float_count}u - 1u))) : vec4(0.0); }
#endif
#if uses_ints
layout(std140) uniform ${Stage}Ints { ivec4 u_${stage}_int[16]; };
ivec4 int_constant(int i) { return u_${stage}_int[i]; }
#endif
#if uses_bools
layout(std140) uniform ${Stage}Bools { ivec4 u_${stage}_bool[4]; };
bool bool_constant(int i) { return u_${stage}_bool[i / 4][i % 4] != 0; }
#endif

#if gathers
// AMD's Fetch4. Alpha is the texel that point sampling finds; red lies to its right, green below, and blue at both.
vec4 fetch4(sampler2D map, vec2 uv, int channel) {
    vec2 texel = 1.0 / vec2(textureSize(map, 0)), first = (floor(uv * vec2(textureSize(map, 0))) + 0.5) * texel;
    return vec4(textureLod(map, first + vec2(texel.x, 0.0), 0.0)[channel],
                textureLod(map, first + vec2(0.0, texel.y), 0.0)[channel],
                textureLod(map, first + texel, 0.0)[channel],
                textureLod(map, first, 0.0)[channel]);
}
#endif

$samplers
