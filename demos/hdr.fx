// High dynamic range. The scene is drawn with its true brightness, and then measured, blurred and tone mapped.

#define BALLS 5

struct Ball
{
    float3 centre;
    float radius;
    float3 colour;
    float glow;
};

float4x4 ViewProjection : VIEWPROJECTION;
float3 Eye;
float Time : TIME;
Ball Balls[BALLS];
int Which;

float Key < string UIName = "Middle grey"; > = 0.23;
float Glare < string UIName = "Bloom"; > = 0.3;
float Adaptation;  // The share of the way to this frame's brightness that the eye goes
float2 Texel;      // The size of a texel of Source
texture Source, Bloom, Adapted;

#define CLAMPED(filter) MinFilter = filter; MagFilter = filter; MipFilter = None; AddressU = Clamp; AddressV = Clamp;
sampler SourceSampler = sampler_state { Texture = <Source>; CLAMPED(Linear) };
sampler BloomSampler = sampler_state { Texture = <Bloom>; CLAMPED(Linear) };
sampler AdaptedSampler = sampler_state { Texture = <Adapted>; CLAMPED(Point) };

// The scene

static const float3 ToSun = normalize(float3(0.2, 0.085, 1));

float3 Sky(float3 ray)
{
    float height = abs(ray.y), nearness = saturate(dot(ray, ToSun));
    float3 low = lerp(float3(0.5, 0.3, 0.36), float3(1.7, 0.5, 0.14), pow(nearness, 4));
    float3 sky = lerp(float3(0.025, 0.06, 0.2), low, exp(-6.5 * height));
    float2 cloud = ray.xz / (height + 0.12);
    float streaks = sin(cloud.y * 2.1 + sin(cloud.x * 0.9) * 1.7) * sin(cloud.x * 0.6 + cloud.y * 1.3 + 1);
    sky += smoothstep(0.1, 1, streaks) * saturate(height * 7) * exp(-3 * height) * low * 0.55;
    sky += float3(3.5, 1.5, 0.4) * pow(nearness, 220);
    return sky + float3(90, 52, 20) * smoothstep(0.99965, 0.9998, nearness);
}

float3 Shade(Ball ball, float3 ray, float3 normal, float3 mirrored)
{
    float facing = saturate(-dot(ray, normal));
    float3 metal = lerp(ball.colour, 1, pow(1 - facing, 5)) * mirrored;
    return ball.glow > 0 ? ball.colour * ball.glow * (0.15 + facing * facing) : metal;
}

float3 Surroundings(float3 ray)
{
    return Sky(ray) * (ray.y < 0 ? 0.3 + 0.6 * pow(1 + ray.y, 4) : 1);
}

// What a ray meets: the nearest ball, or else the sky.
float3 Trace(float3 origin, float3 ray)
{
    Ball nearest = Balls[0];
    float reach = 1000;
    for (int i = 0; i < BALLS; i++)
    {
        float3 offset = Balls[i].centre - origin;
        float along = dot(offset, ray);
        float inside = Balls[i].radius * Balls[i].radius - dot(offset, offset) + along * along;
        float hit = along - sqrt(max(inside, 0));
        if (inside > 0 && hit > 0 && hit < reach)
        {
            nearest = Balls[i];
            reach = hit;
        }
    }
    float3 normal = (origin + reach * ray - nearest.centre) / nearest.radius;
    float3 beyond = Surroundings(reach < 1000 ? reflect(ray, normal) : ray);
    return reach < 1000 ? Shade(nearest, ray, normal, beyond) : beyond;
}

void BallVertex(float3 normal : NORMAL, out float4 projected : POSITION, out float3 position : TEXCOORD0,
                out float3 outward : TEXCOORD1, out float4 finish : TEXCOORD2)
{
    Ball ball = Balls[Which];
    position = ball.centre + ball.radius * normal;
    projected = mul(float4(position, 1), ViewProjection);
    outward = normal;
    finish = float4(ball.colour, ball.glow);
}

float4 BallPixel(float3 position : TEXCOORD0, float3 outward : TEXCOORD1, float4 finish : TEXCOORD2) : COLOR
{
    Ball ball = {position, 0, finish};
    float3 ray = normalize(position - Eye), normal = normalize(outward);
    return float4(Shade(ball, ray, normal, Trace(position + 0.02 * normal, reflect(ray, normal))), 1);
}

void HorizonVertex(float3 normal : NORMAL, out float4 projected : POSITION, out float3 ray : TEXCOORD0)
{
    projected = mul(float4(Eye + 50 * normal, 1), ViewProjection);
    ray = normal;
}

float4 HorizonPixel(float3 direction : TEXCOORD0) : COLOR
{
    float3 ray = normalize(direction);
    if (ray.y >= 0)
        return float4(Sky(ray), 1);
    float range = -Eye.y / ray.y;
    float3 position = Eye + range * ray;
    float2 slope = 0;
    for (int i = 0; i < 7; i++)
    {
        float2 heading = float2(sin(2.4 * i), cos(2.4 * i));
        float frequency = 1.3 * pow(1.45, i);
        slope += heading * cos(frequency * dot(heading, position.xz + 0.12 * slope) + sqrt(frequency) * Time + i * i);
    }
    float3 normal = normalize(float3(slope.x, 55 + range, slope.y));
    float3 mirrored = reflect(ray, normal);
    mirrored.y = abs(mirrored.y);
    float fresnel = 0.14 + 0.85 * pow(1 - saturate(-dot(ray, normal)), 4);
    return float4(float3(0.002, 0.012, 0.025) + fresnel * Trace(position, mirrored), 1);
}

// From light to a picture

float Luminance(float3 light)
{
    return dot(light, float3(0.2126, 0.7152, 0.0722));
}

float Exposure()
{
    return Key / exp(tex2D(AdaptedSampler, float2(0.5, 0.5)).r);
}

float4 ShrinkPixel(float2 uv : TEXCOORD0) : COLOR
{
    float4 sum = 0;
    for (int i = 0; i < 4; i++)
        sum += tex2D(SourceSampler, uv + Texel * float2(i % 2 * 2 - 1, i / 2 * 2 - 1));
    return sum / 4;
}

// The mean logarithm of the luminance, blended with what the eye was used to.
float4 AdaptPixel() : COLOR
{
    float sum = 0;
    for (int y = 0; y < 12; y++)
        for (int x = 0; x < 16; x++)
            sum += log(0.02 + Luminance(tex2Dlod(SourceSampler, float4((x + 0.5) / 16, (y + 0.5) / 12, 0, 0)).rgb));
    return lerp(tex2D(AdaptedSampler, float2(0.5, 0.5)).r, sum / (12 * 16), Adaptation);
}

float4 BlurPixel(float2 uv : TEXCOORD0, uniform float2 step, uniform bool brightOnly) : COLOR
{
    float3 sum = 0;
    float total = 0;
    for (int i = -13; i <= 13; i++)
    {
        float3 light = tex2D(SourceSampler, uv + i * step * Texel).rgb;
        if (brightOnly)
            light = max(light * Exposure() - 1.5, 0);
        float weight = exp(-abs(i) / 3.6);
        sum += weight * light;
        total += weight;
    }
    return float4(sum / total, 1);
}

float4 DevelopPixel(float2 uv : TEXCOORD0, uniform bool toneMapped) : COLOR
{
    float3 light = tex2D(SourceSampler, uv).rgb * Exposure();
    if (toneMapped)
    {
        light = 0.7 * light + Glare * tex2D(BloomSampler, uv).rgb;
        // Krzysztof Narkowicz's fit of the ACES film curve
        light = light * (2.51 * light + 0.03) / (light * (2.43 * light + 0.59) + 0.14);
    }
    return float4(light, 1);
}

technique Scene
{
    pass Spheres
    {
        VertexShader = compile vs_3_0 BallVertex();
        PixelShader = compile ps_3_0 BallPixel();
    }
    pass SeaAndSky
    {
        VertexShader = compile vs_3_0 HorizonVertex();
        PixelShader = compile ps_3_0 HorizonPixel();
        CullMode = CW;
    }
}

#define FILTER(name, call, srgb) technique name { pass { \
    VertexShader = NULL; PixelShader = compile ps_3_0 call; ZEnable = false; SRGBWriteEnable = srgb; } }

FILTER(Shrink, ShrinkPixel(), false)
FILTER(Adapt, AdaptPixel(), false)
FILTER(BlurAcross, BlurPixel(float2(1, 0), true), false)
FILTER(BlurDown, BlurPixel(float2(0, 1), false), false)
FILTER(ToneMapped, DevelopPixel(true), true)
FILTER(Clipped, DevelopPixel(false), true)
