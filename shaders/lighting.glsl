// The global ambient D3DCOLOR, then each D3DLIGHT9 as it is, from its diffuse colour on.
layout(std140) uniform Lights { uvec4 u_ambient; vec4 u_lights[1 + 7 * $light_count]; };

vec4 ambient_light, diffuse_light = vec4(0.0), specular_light = vec4(0.0);

#if light_count
#define LIGHT(light, part) u_lights[1 + 7 * light + part]
#define DIFFUSE(light) LIGHT(light, 0)
#define SPECULAR(light) LIGHT(light, 1)
#define AMBIENT(light) LIGHT(light, 2)
#define POSITION(light) (MATRIX(u_view, 0) * vec4(LIGHT(light, 3).xyz, 1.0)).xyz
#define DIRECTION(light) unit(mat3(MATRIX(u_view, 0)) * vec3(LIGHT(light, 3).w, LIGHT(light, 4).xy))
#define RANGE(light) LIGHT(light, 4).z
#define FALLOFF(light) LIGHT(light, 4).w
#define ATTENUATION(light) LIGHT(light, 5).xyz
#define COS_HALF_THETA(light) cos(0.5 * LIGHT(light, 5).w)
#define COS_HALF_PHI(light) cos(0.5 * LIGHT(light, 6).x)

void add_light(int light, vec3 to_light, float strength) {
    float facing = dot(normal, to_light);
    ambient_light += AMBIENT(light) * strength;
    diffuse_light += DIFFUSE(light) * (strength * max(facing, 0.0));
#if has_specular
    float highlight = dot(normal, unit(to_light + to_viewer));
    if (facing > 0.0 && highlight > 0.0) {
        specular_light += SPECULAR(light) * (strength * pow(highlight, RECORD(8).x));
    }
#endif
}
#endif

#if has_directional
void add_directional_light(int light) { add_light(light, -DIRECTION(light), 1.0); }
#endif

#if has_positional
float attenuation(int light) {
    float away = distance(POSITION(light), position.xyz);
    return away > RANGE(light) ? 0.0 : 1.0 / max(dot(ATTENUATION(light), vec3(1.0, away, away * away)), 1e-18);
}

void add_point_light(int light) { add_light(light, unit(POSITION(light) - position.xyz), attenuation(light)); }
#endif

#if has_spot
void add_spot_light(int light) {
    vec3 to_light = unit(POSITION(light) - position.xyz);
    float rho = dot(-to_light, DIRECTION(light)), inner = COS_HALF_THETA(light), outer = COS_HALF_PHI(light);
    float cone = rho > inner ? 1.0 : rho <= outer ? 0.0 : pow((rho - outer) / (inner - outer), FALLOFF(light));
    add_light(light, to_light, attenuation(light) * cone);
}
#endif

void light_vertex() {
    ambient_light = vec4(u_ambient.xxxx >> uvec4(16, 8, 0, 24) & 255u) / 255.0;
    $lights
    vec4 diffuse = $diffuse;
    out_color0 = vec4(($emissive + $ambient * ambient_light + diffuse * diffuse_light).rgb, diffuse.a);
#if has_specular
    out_color1 = $specular * specular_light;
#endif
}
