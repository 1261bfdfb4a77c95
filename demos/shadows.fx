// Shadow mapping with normal maps. The technique "Depth" draws the scene from the sun, and "Lit" from the eye.

float4x4 World : WORLD;
float4x4 ViewProjection : VIEWPROJECTION;
float4x4 SunViewProjection;
float3 Eye, ToSun;

float3 Albedo = 1;
float2 Tiling = 1;
float Gloss = 0, Metal = 0;
float Relief = 1;

static const float3 SunColour = {4.2, 2.8, 1.5};
static const float3 Zenith = {0.07, 0.22, 0.66}, Horizon = {1.35, 0.85, 0.5}, Bounce = {0.22, 0.14, 0.09};

texture HeightMap, NormalMap;
texture ShadowMap < int Size = 1024; >;

#define SMOOTH MinFilter = Anisotropic; MagFilter = Linear; MipFilter = Linear; MaxAnisotropy = 4;
sampler Heights = sampler_state { Texture = <HeightMap>; SMOOTH };
sampler Normals = sampler_state { Texture = <NormalMap>; SMOOTH };
sampler Shadows = sampler_state
{
    Texture = <ShadowMap>;
    MinFilter = Point; MagFilter = Point; MipFilter = None;
    AddressU = Border; AddressV = Border; BorderColor = 0xFFFFFFFF;
};

// Texture shaders, which run once. They give a height in alpha, and a colour.

float Grain(float2 uv)
{
    return noise(uv * 9) * 0.5 + noise(uv * 27) * 0.3 + noise(uv * 83) * 0.2;
}

float4 Masonry(float2 uv : POSITION) : COLOR
{
    float2 place = uv * float2(3, 6);
    place.x += floor(place.y) * 0.5;
    float2 edge = (0.5 - abs(frac(place) - 0.5)) * float2(2, 1);
    float stone = smoothstep(0.01, 0.11, min(edge.x, edge.y) + 0.05 * noise(uv * 24));
    float shade = noise(fmod(floor(place), float2(3, 6)) * 1.37 + 0.3);
    float3 colour = float3(0.8, 0.74, 0.68) + shade * float3(0.4, 0.3, 0.24) + 0.3 * Grain(uv);
    return float4(colour * lerp(0.45, 1, stone), stone * (0.7 + 0.45 * Grain(uv)));
}

float4 Flutes(float2 uv : POSITION) : COLOR
{
    float groove = abs(sin(uv.x * 3.14159 * 14));
    return float4((0.92 + 0.2 * Grain(uv)).xxx, 0.8 - 0.55 * groove + 0.12 * Grain(uv));
}

float4 Hammered(float2 uv : POSITION) : COLOR
{
    float2 dent = frac(uv * 8 + float2(floor(uv.y * 8) * 0.5, 0)) - 0.5;
    return float4(1, 1, 1, min(dot(dent, dent), 0.25));
}

// The scene from the sun

void DepthVertex(float4 position : POSITION, out float4 projected : POSITION, out float depth : TEXCOORD0)
{
    projected = mul(mul(position, World), SunViewProjection);
    depth = projected.z;
}

float4 DepthPixel(float depth : TEXCOORD0) : COLOR
{
    return depth;
}

// The scene from the eye

struct Surface
{
    float2 uv : TEXCOORD0;
    float3 position : TEXCOORD1;
    float3 normal : TEXCOORD2;
    float3 tangent : TEXCOORD3;
    float3 binormal : TEXCOORD4;
    float3 shadow : TEXCOORD5;
};

Surface LitVertex(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0,
                  float3 tangent : TANGENT, float3 binormal : BINORMAL, out float4 projected : POSITION)
{
    Surface surface;
    surface.uv = uv * Tiling;
    surface.position = mul(position, World).xyz;
    surface.normal = mul(normal, (float3x3)World);
    surface.tangent = mul(tangent, (float3x3)World);
    surface.binormal = mul(binormal, (float3x3)World);
    // Looking the shadow up a little above the surface keeps the surface from shading itself.
    surface.shadow = mul(float4(surface.position + 0.05 * surface.normal, 1), SunViewProjection).xyz;
    surface.shadow.xy = surface.shadow.xy * float2(0.5, -0.5) + 0.5;
    projected = mul(float4(surface.position, 1), ViewProjection);
    return surface;
}

// The share of a square of texels, size - 1 wide, that the sun reaches.
float Sunlight(float3 shadow, int size)
{
    float2 within = frac(shadow.xy * 1024);
    float lit = 0;
    for (int y = 0; y < size; y++)
        for (int x = 0; x < size; x++)
        {
            float2 tap = float2(x, y);
            float2 weight = saturate(tap + 1 - within) * saturate(size - 1 - tap + within);
            float nearest = tex2D(Shadows, shadow.xy + (tap - size / 2 + 0.5) / 1024).r;
            lit += weight.x * weight.y * (min(shadow.z, 1) - 0.001 < nearest);
        }
    return lit / ((size - 1) * (size - 1));
}

float3 Sky(float3 direction)
{
    float3 sky = lerp(Horizon, Zenith, 1 - exp(-11 * saturate(direction.y)));
    return sky + SunColour * 0.25 * pow(saturate(dot(direction, ToSun)), 12);
}

float4 Developed(float3 light)
{
    return float4(pow(1 - exp(-1.3 * light), 1 / 1.8), 1);
}

float4 LitPixel(Surface surface, uniform int softness) : COLOR
{
    float3x3 frame = {surface.tangent, surface.binormal, surface.normal};
    float3 normal = normalize(mul((tex2D(Normals, surface.uv).xyz * 2 - 1) * float3(Relief, Relief, 1), frame));
    float3 view = normalize(surface.position - Eye), mirrored = reflect(view, normal);
    float3 albedo = Albedo * pow(tex2D(Heights, surface.uv).rgb, 2);

    float3 sun = SunColour * Sunlight(surface.shadow, softness) * saturate(8 * dot(surface.normal, ToSun));
    float3 diffuse = sun * saturate(dot(normal, ToSun)) + lerp(Bounce, Zenith * 0.55 + 0.1, normal.y * 0.5 + 0.5);
    float3 around = lerp(0.6 * Bounce, Sky(mirrored) + 0.12, smoothstep(-0.2, 0.1, mirrored.y));
    float3 light = albedo * lerp(diffuse, around + 0.5 * diffuse, Metal);
    light += sun * Gloss * lerp(1, albedo, Metal) * pow(saturate(dot(normal, normalize(ToSun - view))), 50);

    float haze = 1 - exp(-pow(distance(surface.position, Eye) / 48, 3));
    return Developed(lerp(light, Sky(view), haze));
}

float4 SkyPixel(Surface surface) : COLOR
{
    return Developed(Sky(normalize(surface.position - Eye)));
}

technique Depth
{
    pass
    {
        VertexShader = compile vs_2_0 DepthVertex();
        PixelShader = compile ps_2_0 DepthPixel();
        CullMode = None;
    }
}

#define LIT(name, softness) technique name { pass { \
    VertexShader = compile vs_3_0 LitVertex(); PixelShader = compile ps_3_0 LitPixel(softness); } }

LIT(Lit, 4)
LIT(SoftlyLit, 6)
LIT(HarshlyLit, 2)

technique Backdrop
{
    pass
    {
        VertexShader = compile vs_3_0 LitVertex();
        PixelShader = compile ps_3_0 SkyPixel();
        CullMode = None;
    }
}
