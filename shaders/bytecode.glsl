// Direct3D's arithmetic, where it differs from GLSL's. A translated shader gets only the paragraphs that it needs,
// so each paragraph defines one name and uses only those above it.

const float d3d_float_max = 3.4028234e38;

// Zero times anything is zero, even times infinity or NaN.
vec4 d3d_mul(vec4 a, vec4 b) {
    const vec4 zero = vec4(0.0);
    return mix(a, zero, equal(b, zero)) * mix(b, zero, equal(a, zero));
}

float d3d_dp2(vec4 a, vec4 b) {
    vec4 products = d3d_mul(a, b);
    return products.x + products.y;
}

float d3d_dp3(vec4 a, vec4 b) {
    vec4 products = d3d_mul(a, b);
    return products.x + products.y + products.z;
}

float d3d_dp4(vec4 a, vec4 b) {
    vec4 products = d3d_mul(a, b);
    return products.x + products.y + products.z + products.w;
}

float d3d_rcp(float x) {
    return x == 0.0 ? d3d_float_max : 1.0 / x;
}

float d3d_rsq(float x) {
    return x == 0.0 ? d3d_float_max : inversesqrt(abs(x));
}

float d3d_log(float x) {
    return x == 0.0 ? -d3d_float_max : log2(abs(x));
}

// GLSL's pow is undefined for a negative base, and for zero to the power of zero.
float d3d_pow(float base, float exponent) {
    return exponent == 0.0 ? 1.0 : exp2(exponent * d3d_log(base));
}

vec4 d3d_nrm(vec4 v) {
    return v * d3d_rsq(dot(v.xyz, v.xyz));
}

vec4 d3d_expp(float x) {
    return vec4(exp2(floor(x)), fract(x), exp2(x), 1.0);
}

vec4 d3d_lit(vec4 v) {
    const float max_power = 127.9961;
    float specular = v.x > 0.0 && v.y > 0.0 ? pow(v.y, clamp(v.w, -max_power, max_power)) : 0.0;
    return vec4(1.0, max(v.x, 0.0), specular, 1.0);
}

vec4 d3d_cmp(vec4 test, vec4 if_not_negative, vec4 otherwise) {
    return mix(otherwise, if_not_negative, greaterThanEqual(test, vec4(0.0)));
}

vec4 d3d_cnd(vec4 test, vec4 if_above_half, vec4 otherwise) {
    return mix(otherwise, if_above_half, greaterThan(test, vec4(0.5)));
}

// GLSL's round may take a half either way.
vec4 d3d_round(vec4 v) {
    return sign(v) * floor(abs(v) + 0.5);
}

// The hardware's loop counter has eight bits.
int d3d_trips(ivec4 counter) {
    return min(counter.x, 255);
}

vec4 d3d_divide(vec4 coord, float divisor) {
    return divisor == 0.0 ? vec4(1.0) : coord / divisor;
}

float d3d_depth(float z, float w) {
    return w == 0.0 ? 1.0 : clamp(z / w, 0.0, 1.0);
}

vec4 d3d_reflect(vec3 normal, vec3 eye) {
    return vec4(2.0 * dot(normal, eye) * d3d_rcp(dot(normal, normal)) * normal - eye, 1.0);
}
