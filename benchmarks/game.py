"""Frames like a game's, in which each draw has another mesh, texture or constants.

Each is timed with pixels and without, as a multiple of the same calls made to methods that do nothing. Without pixels,
Mesa's driver draws nothing (GALLIUM_NOOP), which leaves the cost that a GPU would.
"""

import multiprocessing
import os
import sys

import numpy as np
from common import HEIGHT, SPRITE_FVF, WIDTH, fastest, new_device, new_texture, quads

from d3d2gl import *
from d3d2gl.d3dx import *

DRAWS = 1000
SHADERS = """
float4x4 placement : register(c0);
float4x3 bones[26] : register(c8);
float4 tint : register(c4);
sampler skin;

struct Lit { float4 position : POSITION; float4 colour : COLOR; float2 uv : TEXCOORD; };

Lit rigid(float4 position : POSITION, float3 normal : NORMAL) {
    Lit lit = { mul(position, placement), tint * (0.6 - 0.4 * normal.z), normal.xy };
    return lit;
}
Lit bent(float4 position : POSITION, float3 normal : NORMAL) {
    return rigid(float4(mul(position, bones[12 + 12 * normal.y]), 1), normal);
}
float4 plain(Lit lit) : COLOR { return tex2D(skin, lit.uv) * lit.colour; }
float4 glowing(Lit lit) : COLOR { return plain(lit) + tint; }
"""
random = np.random.default_rng(5)


class Nothing:
    """Stands in for a device, a state block or a buffer."""

    def SetTexture(self, a, b): ...
    def SetMaterial(self, a): ...
    def SetVertexShaderConstantF(self, a, b, c): ...
    def SetStreamSource(self, a, b, c, d): ...
    def DrawIndexedPrimitive(self, a, b, c, d, e, f): ...
    def Apply(self): ...

    SetTransform = SetRenderState = SetTexture
    SetIndices = SetScissorRect = SetMaterial
    DrawPrimitiveUP = SetStreamSource


def shader(device, entry):
    if entry in ("rigid", "bent"):
        return device.CreateVertexShader(D3DXCompileShader(SHADERS, len(SHADERS), None, None, entry, "vs_2_0", 0)[0])
    return device.CreatePixelShader(D3DXCompileShader(SHADERS, len(SHADERS), None, None, entry, "ps_2_0", 0)[0])


def textures(device, count):
    return [new_texture(device, texels) for texels in random.integers(128, 256, (count, 16, 16, 4), "u1")]


def props(device, count):
    """For each draw, the buffers and sizes of one of this many small meshes."""
    meshes = [D3DXCreateSphere(device, 1, 4 + n % 3, 4)[0] for n in range(count)]
    parts = [(m.GetVertexBuffer(), m.GetIndexBuffer(), m.GetNumVertices(), m.GetNumFaces()) for m in meshes]
    device.SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL)
    device.SetStreamSource(0, parts[0][0], 0, 24)
    device.SetIndices(parts[0][1])
    return [parts[n] for n in random.integers(count, size=DRAWS)]


def places():
    spots = random.uniform((-0.9, -0.9, 0.2), 0.9, (DRAWS, 3))
    return [D3DXMatrixScaling(0.02, 0.02, 0.02) * D3DXMatrixTranslation(*spot) for spot in spots]


def use_shaders(device, vertex_entry):
    """Returns each draw's matrix, as the shader takes it."""
    device.SetVertexShader(shader(device, vertex_entry))
    device.SetPixelShader(shader(device, "plain"))
    device.SetTexture(0, *textures(device, 1))
    device.SetVertexShaderConstantF(4, (1, 1, 1, 1), 1)
    return [bytes(D3DXMatrixTranspose(place)) for place in places()]


def scenery(device):
    """Fixed function, with another mesh, texture, material and place for each draw."""
    device.LightEnable(0, True)
    device.SetRenderState(D3DRS_NORMALIZENORMALS, True)
    materials = [D3DMATERIAL9((*colour, 1)) for colour in random.uniform(0.3, 1, (DRAWS, 3))]
    items = list(zip(places(), materials, textures(device, 50) * (DRAWS // 50), props(device, 200), strict=True))

    def draw(device):
        for place, material, texture, (vertices, indices, vertex_count, faces) in items:
            device.SetTransform(D3DTS_WORLD, place)
            device.SetMaterial(material)
            device.SetTexture(0, texture)
            device.SetStreamSource(0, vertices, 0, 24)
            device.SetIndices(indices)
            device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, vertex_count, 0, faces)

    return draw


def blocks(device):
    """Shaders, with another mesh and matrix for each draw, and a material's state block for every fifth."""
    matrices, materials = use_shaders(device, "rigid"), []
    for texture, pixel_shader in zip(
        textures(device, 20), [shader(device, "plain"), shader(device, "glowing")] * 10, strict=True
    ):
        device.BeginStateBlock()
        device.SetTexture(0, texture)
        device.SetPixelShader(pixel_shader)
        device.SetPixelShaderConstantF(4, random.uniform(0, 0.2, 4), 1)
        materials.append(device.EndStateBlock())
    items = list(zip(matrices, props(device, 200), strict=True))
    groups = [items[start : start + 5] for start in range(0, DRAWS, 5)]

    def draw(device):
        for material, group in zip([device] * 200 if type(device) is Nothing else materials * 10, groups, strict=True):
            material.Apply()
            for matrix, (vertices, indices, vertex_count, faces) in group:
                device.SetVertexShaderConstantF(0, matrix, 4)
                device.SetStreamSource(0, vertices, 0, 24)
                device.SetIndices(indices)
                device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, vertex_count, 0, faces)

    return draw


def one_mesh(device, vertex_entry, register, constants):
    items = list(zip(use_shaders(device, vertex_entry), constants, strict=True))
    (*_, vertex_count, faces), count = props(device, 1)[0], len(constants[0])

    def draw(device):
        for matrix, values in items:
            device.SetVertexShaderConstantF(0, matrix, 4)
            device.SetVertexShaderConstantF(register, values, count)
            device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, vertex_count, 0, faces)

    return draw


def swarm(device):
    """One mesh, with another matrix and colour in its shader's constants for each draw."""
    return one_mesh(device, "rigid", 4, random.uniform(0.3, 1, (DRAWS, 1, 4)).astype("f4"))


def army(device):
    """One mesh, with another palette of 26 bones for each draw."""
    bones = np.tile(np.eye(3, 4), (DRAWS, 26, 1)) + random.uniform(-0.1, 0.1, (DRAWS, 78, 4))
    return one_mesh(device, "bent", 8, bones.astype("f4"))


def widgets(device):
    """Quads from the program's memory, with another texture, blend mode and scissor rectangle for each."""
    device.SetFVF(SPRITE_FVF)
    for state in (D3DRS_ALPHABLENDENABLE, D3DRS_SCISSORTESTENABLE):
        device.SetRenderState(state, True)
    rectangles = [RECT(left, top, WIDTH, HEIGHT) for left, top in random.integers(40, size=(DRAWS, 2))]
    blends = [D3DBLEND_ONE, D3DBLEND_INVSRCALPHA] * (DRAWS // 2)
    items = list(zip(map(bytes, quads(DRAWS)), textures(device, 10) * (DRAWS // 10), blends, rectangles, strict=True))

    def draw(device):
        for strip, texture, blend, rectangle in items:
            device.SetTexture(0, texture)
            device.SetRenderState(D3DRS_DESTBLEND, blend)
            device.SetScissorRect(rectangle)
            device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, strip, 28)

    return draw


FRAMES = {frame.__name__: frame for frame in (scenery, blocks, swarm, army, widgets)}


def measure(name, has_pixels):
    """Seconds for a frame and for its bare calls, and the share of the picture that was drawn."""
    if not has_pixels:
        os.environ["GALLIUM_NOOP"] = "1"
    device = new_device()
    draw, target = FRAMES[name](device), device.GetRenderTarget(0)
    copy = device.CreateOffscreenPlainSurface(WIDTH, HEIGHT, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)

    def frame():
        device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1.0, 0)
        device.BeginScene()
        draw(device)
        device.EndScene()
        device.GetRenderTargetData(target, copy)

    return *fastest(frame, lambda: draw(Nothing())), surface_to_array(copy)[..., :3].any(2).mean()


def main():
    for name in sys.argv[1:] or FRAMES:
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            (drawn, _, share), (undrawn, bare, _) = (pool.apply(measure, [name, pixels]) for pixels in (True, False))
        print(
            f"{name:8} {drawn * 1e3:6.2f} ms, {drawn / bare:4.0f} times the bare calls, {share:3.0%} of pixels drawn; "
            f"without pixels {undrawn * 1e3:5.2f} ms, {undrawn / bare:4.1f} times"
        )


if __name__ == "__main__":
    main()
