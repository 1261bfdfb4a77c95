// The shaders of bloom.py.

float4x4 worldViewProjection;
float3x3 world;
float seconds;

struct Surface
{
    float4 position : POSITION;
    float3 normal : TEXCOORD0;
    float phase : TEXCOORD1;    // A pulse is wherever its fraction is a half.
};

// 1 at a pulse, and 0 halfway between two.
float pulse(float phase)
{
    float along = frac(phase);
    return 4 * along * (1 - along);
}

// Six pulses run along the knot, and swell it.
Surface knot_vertex(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0)
{
    Surface surface;
    surface.phase = 6 * uv.y - seconds / 3;
    surface.position = mul(float4(position + normal * pulse(surface.phase) / 4, 1), worldViewProjection);
    surface.normal = mul(normal, world);
    return surface;
}

static const float3 FACING_COLOUR = { 0.02, 0.05, 0.2 };
static const float3 RIM_COLOUR = { 0.8, 0.15, 0.55 };
static const float3 PULSE_COLOUR = { 0.5, 1.1, 1 };
static const float3 HALF_VECTOR = { -0.4, 0.6, -0.69 };

float4 knot_pixel(Surface surface) : COLOR
{
    float3 normal = normalize(surface.normal);
    float rim = saturate(normal.z + 1);    // The camera looks along z.
    float3 colour = FACING_COLOUR + RIM_COLOUR * rim;
    colour += pow(saturate(dot(normal, HALF_VECTOR)), 50);
    colour += PULSE_COLOUR * pow(pulse(surface.phase), 120);
    return float4(colour, 1);
}

sampler2D picture : register(s0);
float2 stride;
float threshold;

// One direction of a Gaussian blur of what is brighter than the threshold.
float4 blur_pixel(float2 uv : TEXCOORD0) : COLOR
{
    float4 sum = 0;
    for (int tap = -5; tap <= 5; tap++)
        sum += saturate(tex2D(picture, uv + tap * stride) - threshold) * (0.24 * exp(-tap * tap / 12.0));
    return sum;
}
