"""What an effect costs, as multiples of the same work without one. Run it with GALLIUM_NOOP=1 to draw no pixels."""

import numpy as np
from common import fastest, new_device, new_texture

from d3d2gl import *
from d3d2gl.d3dx import *

OBJECTS, TECHNIQUES = 1000, 40
SHADERS = """
    float4x4 WorldViewProjection;
    float4 Tint;
    void Vertex(inout float4 position : POSITION, out float4 colour : COLOR) {
        position = mul(position, WorldViewProjection);
        colour = Tint;
    }
    float4 Pixel(float4 colour : COLOR) : COLOR { return colour; }
"""
EFFECT = (
    SHADERS + "technique { pass { VertexShader = compile vs_2_0 Vertex(); PixelShader = compile ps_2_0 Pixel(); } }"
)
TEXTURED = (
    SHADERS
    + """
    texture Skin;
    sampler Map = sampler_state { Texture = <Skin>; MinFilter = Linear; MagFilter = Linear; MipFilter = Linear; };
    float4 Mapped(float4 colour : COLOR) : COLOR { return colour * tex2D(Map, colour.xy); }
    technique { pass { VertexShader = compile vs_2_0 Vertex(); PixelShader = compile ps_2_0 Mapped();
        CullMode = None; } }
"""
)
LIGHTS = """
    float3 Directions[40], Colours[40];
    float4 Lit(float3 normal : TEXCOORD, uniform int count) : COLOR {
        float3 sum = 0;
        for (int i = 0; i <= count % 8; i++) sum += Colours[count - i] * saturate(dot(normal, Directions[count - i]));
        return float4(sum, 1);
    }
"""


def compare(label, baseline, *others, unit=1):
    times = fastest(baseline, *(function for _, function in others), seconds=3)
    print(f"{label:62} {times[0] / unit * 1e6:8.2f} us")
    for (name, _), time in zip(others, times[1:], strict=True):
        print(f"  {name:60} {time / unit * 1e6:8.2f} us, {time / times[0]:4.2f} times")


def drawing(device):
    effect, _ = D3DXCreateEffect(device, EFFECT)
    textured, _ = D3DXCreateEffect(device, TEXTURED)
    textured.SetTexture("Skin", new_texture(device, np.zeros((4, 4, 4), "u1")))
    code, _, table = D3DXCompileShader(SHADERS, len(SHADERS), None, None, "Vertex", "vs_2_0", 0)
    vertex_shader = device.CreateVertexShader(code)
    pixel_shader = device.CreatePixelShader(
        D3DXCompileShader(SHADERS, len(SHADERS), None, None, "Pixel", "ps_2_0", 0)[0]
    )
    matrix_at, tint_at = (table.GetConstantDesc(name)[0][0].RegisterIndex for name in ("WorldViewProjection", "Tint"))
    box, _ = D3DXCreateBox(device, 0.01, 0.01, 0.01)
    device.SetStreamSource(0, box.GetVertexBuffer(), 0, box.GetNumBytesPerVertex())
    device.SetIndices(box.GetIndexBuffer())
    device.SetFVF(box.GetFVF())
    places = np.random.default_rng(1).random((OBJECTS, 3)).tolist()
    objects = [(D3DXMatrixTranslation(*place), D3DXVECTOR4(*place, 1)) for place in places]
    transposed = [(D3DXMatrixTranspose(matrix), tint) for matrix, tint in objects]

    def on_the_device():
        device.SetVertexShader(vertex_shader)
        device.SetPixelShader(pixel_shader)
        for matrix, tint in transposed:
            device.SetVertexShaderConstantF(matrix_at, matrix, 4)
            device.SetVertexShaderConstantF(tint_at, tint, 1)
            device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 24, 0, 12)

    def in_one_pass():
        effect.Begin(0)
        effect.BeginPass(0)
        for matrix, tint in objects:
            effect.SetMatrix("WorldViewProjection", matrix)
            effect.SetVector("Tint", tint)
            effect.CommitChanges()
            device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 24, 0, 12)
        effect.EndPass()
        effect.End()

    def in_a_pass_each(effect=effect):
        for matrix, tint in objects:
            effect.Begin(0)
            effect.BeginPass(0)
            effect.SetMatrix("WorldViewProjection", matrix)
            effect.SetVector("Tint", tint)
            effect.CommitChanges()
            device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 24, 0, 12)
            effect.EndPass()
            effect.End()

    def frame(draw):
        def run():
            device.SetVertexShader(None)
            device.SetPixelShader(None)
            device.BeginScene()
            draw()
            device.EndScene()
            device.Present()

        return run

    compare(
        "An object, with its constants set on the device",
        frame(on_the_device),
        ("SetMatrix, SetVector and CommitChanges", frame(in_one_pass)),
        ("with Begin, BeginPass, EndPass and End around each", frame(in_a_pass_each)),
        ("the same, setting and restoring a texture and 4 states too", frame(lambda: in_a_pass_each(textured))),
        unit=OBJECTS,
    )


def committing(device):
    """Only what changed is set again, so other parameters cost nothing."""

    def commits(count):
        names = [f"Colour{index}" for index in range(count)]
        source = f"""float4 {", ".join(names)}; float4 Pixel() : COLOR {{ return {" + ".join(names)}; }}
            technique {{ pass {{ PixelShader = compile ps_3_0 Pixel(); }} }}"""
        effect, colour = D3DXCreateEffect(device, source)[0], D3DXVECTOR4(1, 0, 0, 1)
        effect.Begin(D3DXFX_DONOTSAVESTATE)
        effect.BeginPass(0)

        def run():
            for _ in range(OBJECTS):
                effect.SetVector("Colour0", colour)
                effect.CommitChanges()

        return run

    compare("Committing the only parameter", commits(1), ("one of 200", commits(200)), unit=OBJECTS)


def loading(device):
    def load(count):
        source = LIGHTS + "".join(
            f"technique {{ pass {{ PixelShader = compile ps_3_0 Lit({7 + n % 33}); }} }}" for n in range(count)
        )

        def run():
            effect, _ = D3DXCreateEffect(device, source)
            effect.Begin(0)
            effect.End()

        return run

    compare(
        "Loading an effect and beginning its only technique", load(1), (f"the first of {TECHNIQUES}", load(TECHNIQUES))
    )


if __name__ == "__main__":
    device = new_device()
    for benchmark in drawing, committing, loading:
        benchmark(device)
