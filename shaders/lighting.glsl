// The global ambient colour, then each light in camera space.
uniform vec4 u_lights[1 + 7 * $light_count];

vec4 ambient_light, diffuse_light = vec4(0.0), specular_light = vec4(0.0);

#if light_count
#define DIFFUSE(light) u_lights[1 + 7 * light]
#define SPECULAR(light) u_lights[2 + 7 * light]
#define AMBIENT(light) u_lights[3 + 7 * light]
#define POSITION(light) u_lights[4 + 7 * light].xyz
#define RANGE(light) u_lights[4 + 7 * light].w
#define DIRECTION(light) u_lights[5 + 7 * light].xyz
#define FALLOFF(light) u_lights[5 + 7 * light].w
#define ATTENUATION(light) u_lights[6 + 7 * light].xyz
#define COS_HALF_THETA(light) u_lights[7 + 7 * light].x
#define COS_HALF_PHI(light) u_lights[7 + 7 * light].y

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
    ambient_light = u_lights[0];
    $lights
    vec4 diffuse = $diffuse;
    out_color0 = vec4(($emissive + $ambient * ambient_light + diffuse * diffuse_light).rgb, diffuse.a);
#if has_specular
    out_color1 = $specular * specular_light;
#endif
}
