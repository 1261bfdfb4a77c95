layout(std140) uniform Camera { vec4 u_view[4], u_projection[4]; };

// The record is the world matrix and, with lighting, the material's diffuse, ambient, specular, emissive and power.
#define WORLD mat4(RECORD(0), RECORD(1), RECORD(2), RECORD(3))

// In camera space
vec4 position = vec4(0.0);
vec3 normal = vec3(0.0);
vec3 to_viewer = vec3(0.0, 0.0, -1.0);
#if clips
vec4 clip_point;
#endif

#if tweens
layout(std140) uniform Tween { vec4 u_tween_factor; };
#endif
#if texture_matrices
layout(std140) uniform TextureMatrices { vec4 u_texture_matrices[4 * $texture_matrices]; };
#endif

#if indexed
uniform samplerBuffer u_matrix_table;

mat4 blend_matrix(int weight) {
    int row = 4 * (($blend_indices)[weight] & 255);
    return mat4(texelFetch(u_matrix_table, row), texelFetch(u_matrix_table, row + 1),
                texelFetch(u_matrix_table, row + 2), texelFetch(u_matrix_table, row + 3));
}
#elif blends
layout(std140) uniform BlendMatrices { vec4 u_blend_matrices[16]; };

mat4 blend_matrix(int weight) { return MATRIX(u_blend_matrices, 4 * weight); }
#endif

void add_transform(mat4 world, float weight) {
    mat4 world_view = MATRIX(u_view, 0) * world;
    vec3 own_position = in_position0.xyz;
#if tweens
    own_position = mix(own_position, in_position1.xyz, u_tween_factor.x);
#endif
    position += weight * (world_view * vec4(own_position, 1.0));
#if has_normal
    vec3 own_normal = in_normal0.xyz;
#if tweens_normal
    own_normal = mix(own_normal, in_normal1.xyz, u_tween_factor.x);
#endif
#if blends
    // The documentation says the inverse here too. Gallium Nine's tests on Windows found the matrix itself, as DXVK has.
    normal += weight * (mat3(world_view) * own_normal);
#else
    // A matrix that flattens its object, as for a planar shadow, has no inverse and stands in for it.
    normal = own_normal * (determinant(world_view) == 0.0 ? mat3(world_view) : mat3(inverse(world_view)));
#endif
#endif
}

vec3 unit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }

$lighting

#if maps_sphere
vec3 sphere_map(vec3 reflection) { return vec3(unit(reflection - vec3(0.0, 0.0, 1.0)).xy * 0.5 + 0.5, 1.0); }
#endif

$fog

void run_shader() {
#if blends
    float rest = 1.0;
    for (int i = 0; i < $weights; i++) {
        add_transform(blend_matrix(i), $blend_weights[i]);
        rest -= $blend_weights[i];
    }
    add_transform(blend_matrix($weights), rest);
#else
    add_transform(WORLD, 1.0);
#endif
    out_position0 = MATRIX(u_projection, 0) * position;
#if clips
    clip_point = position;
#endif
    position /= position.w;  // A planar shadow's world matrix leaves a w other than 1.
#if normalizes
    normal = unit(normal);
#endif
#if local_viewer
    to_viewer = -unit(position.xyz);
#endif
    $copies
#if lighting
    light_vertex();
#endif
    $texcoords
#if specular_fog
    out_fog0.x = $specular_alpha;
#elif range_fog
    out_fog0.x = fog_factor(length(position.xyz));
#elif fog
    out_fog0.x = fog_factor(abs(position.z));
#endif
#if scales_points
    float away = length(position.xyz);
    out_psize0.x *= u_viewport.w * inversesqrt(dot(u_point_size[1].xyz, vec3(1.0, away, away * away)));
#endif
}
