"""Typical frames in d3d2gl, beside the same pictures from moderngl code written for just that frame.

The hand-written side knows the whole frame in advance: it merges and instances with no work at all. So it is the
floor for any translation layer on the same driver. Each side runs in its own process.
"""

import multiprocessing
import os
import sys

import numpy as np
from common import HEIGHT, SPRITE_FVF, WIDTH, fastest, new_device, new_texture, quads

from d3d2gl import *

TEXTURES = np.random.default_rng(2).integers(128, 256, (8, 16, 16, 4), "u1")
#: For each frame of quads: how many there are, and after how many the texture and the blending change.
QUAD_FRAMES = {
    "sprites": (5000, 5000, 5000),
    "careless": (2000, 5, 100),
    "ring": (2000, 2000, 2000),
    "switching": (1000, 1, 1),
}
#: For each frame of lit spheres: how many there are, their rings, and their radius.
SPHERE_FRAMES = {"objects": (1000, 4, 0.02), "mesh": (1, 300, 0.45)}
RING_QUADS = 500


def spheres(count, rings, radius):
    """Vertices, indices, and each sphere's world matrix and colour."""
    tilt, turn = np.mgrid[0 : np.pi : (rings + 1) * 1j, 0 : 2 * np.pi : (rings + 1) * 1j].reshape(2, -1)
    points = np.stack([np.sin(tilt) * np.cos(turn), np.cos(tilt), np.sin(tilt) * np.sin(turn)], 1)
    grid = np.arange(len(points)).reshape(rings + 1, -1)
    corners = grid[:-1, :-1], grid[:-1, 1:], grid[1:, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
    random = np.random.default_rng(3)
    worlds = np.zeros((count, 4, 4), "f4") + np.diag([radius, radius, radius, 1]).astype("f4")
    worlds[:, 3, :3] = random.uniform(-1, 1, (count, 3)) * (0.9, 0.9, 0.1) * (count > 1) + (0, 0, 0.5)
    colours = random.uniform(0.3, 1, (count, 4)).astype("f4")
    return np.hstack([points, points]).astype("f4"), np.stack(corners, -1).astype("u4").ravel(), worlds, colours


def direct3d_quads(device, name):
    count, texture_run, blend_run = QUAD_FRAMES[name]
    textures = [new_texture(device, texels) for texels in TEXTURES]
    blends = D3DBLEND_INVSRCALPHA, D3DBLEND_ONE
    items = [
        (q.tobytes(), textures[n // texture_run % 8], blends[n // blend_run % 2]) for n, q in enumerate(quads(count))
    ]
    ring = device.CreateVertexBuffer(
        RING_QUADS * 112, D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY, SPRITE_FVF, D3DPOOL_DEFAULT
    )
    device.SetFVF(SPRITE_FVF)
    device.SetStreamSource(0, ring, 0, 28)
    device.SetTexture(0, textures[0])
    device.SetTextureStageState(0, D3DTSS_ALPHAOP, D3DTOP_MODULATE)
    device.SetSamplerState(0, D3DSAMP_MINFILTER, D3DTEXF_LINEAR)
    device.SetRenderState(D3DRS_ZENABLE, False)
    device.SetRenderState(D3DRS_ALPHABLENDENABLE, True)
    device.SetRenderState(D3DRS_SRCBLEND, D3DBLEND_SRCALPHA)
    device.SetRenderState(D3DRS_DESTBLEND, blends[0])

    def plain():
        for strip, _, _ in items:
            device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, strip, 28)

    def with_states():
        for strip, texture, blend in items:
            device.SetTexture(0, texture)
            device.SetRenderState(D3DRS_DESTBLEND, blend)
            device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, strip, 28)

    def through_ring():
        for number, (strip, _, _) in enumerate(items):
            place = number % RING_QUADS
            ring.Lock(112 * place, 112, D3DLOCK_NOOVERWRITE if place else D3DLOCK_DISCARD)[:] = strip
            ring.Unlock()
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 4 * place, 2)

    return {"sprites": plain, "ring": through_ring}.get(name, with_states)


def direct3d_spheres(device, name):
    vertices, indices, worlds, colours = spheres(*SPHERE_FRAMES[name])
    vertex_buffer = device.CreateVertexBuffer(vertices.nbytes, 0, 0, D3DPOOL_MANAGED)
    index_buffer = device.CreateIndexBuffer(indices.nbytes, 0, D3DFMT_INDEX32, D3DPOOL_MANAGED)
    for buffer, data in ((vertex_buffer, vertices), (index_buffer, indices)):
        memcpy(buffer.Lock(), data)
        buffer.Unlock()
    device.SetStreamSource(0, vertex_buffer, 0, 24)
    device.SetIndices(index_buffer)
    device.SetFVF(D3DFVF_XYZ | D3DFVF_NORMAL)
    device.SetRenderState(D3DRS_NORMALIZENORMALS, True)
    device.LightEnable(0, True)  # White, along z
    items = [
        (D3DMATRIX(*world.ravel()), D3DMATERIAL9((*colour,))) for world, colour in zip(worlds, colours, strict=True)
    ]

    def draw():
        for world, material in items:
            device.SetTransform(D3DTS_WORLD, world)
            device.SetMaterial(material)
            device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, len(vertices), 0, len(indices) // 3)

    return draw


def with_d3d2gl(name):
    device = new_device()
    draw = (direct3d_quads if name in QUAD_FRAMES else direct3d_spheres)(device, name)
    target = device.GetRenderTarget(0)
    copy = device.CreateOffscreenPlainSurface(WIDTH, HEIGHT, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)

    def frame():
        device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1.0, 0)
        draw()
        device.GetRenderTargetData(target, copy)

    return fastest(frame)[0], surface_to_array(copy)


def moderngl_quads(context, name):
    count, texture_run, blend_run = QUAD_FRAMES[name]
    program = context.program(
        f"""#version 330
        in vec4 position, bgra; in vec2 uv; out vec4 color; out vec2 place;
        void main() {{
            gl_Position = vec4((position.xy + 0.5) * 2.0 / vec2({WIDTH}, {HEIGHT}) - 1.0, 0.0, 1.0);
            color = bgra.bgra; place = uv;
        }}""",
        """#version 330
        uniform sampler2D image; in vec4 color; in vec2 place; out vec4 result;
        void main() { result = texture(image, place) * color; }""",
    )
    textures = [context.texture((16, 16), 4, texels[..., [2, 1, 0, 3]].tobytes()) for texels in TEXTURES]
    for texture in textures:
        texture.filter = context.LINEAR, context.NEAREST
    vertices = quads(count).tobytes()
    buffer = context.buffer(vertices, dynamic=True)
    indices = context.buffer((4 * np.arange(count)[:, None] + (0, 1, 2, 1, 3, 2)).astype("u4"))
    array = context.vertex_array(program, [(buffer, "4f 4f1 2f", "position", "bgra", "uv")], indices)
    blends = (context.SRC_ALPHA, context.ONE_MINUS_SRC_ALPHA), (context.SRC_ALPHA, context.ONE)
    context.enable(context.BLEND)

    def draw():
        buffer.write(vertices)
        for first in range(0, count, texture_run):
            textures[first // texture_run % 8].use()
            if first % blend_run == 0:
                context.blend_func = blends[first // blend_run % 2]
            array.render(vertices=6 * texture_run, first=6 * first)

    return draw


def moderngl_spheres(context, name):
    vertices, indices, worlds, colours = spheres(*SPHERE_FRAMES[name])
    program = context.program(
        f"""#version 330
        in vec3 position, normal; in mat4 world; in vec4 diffuse; out vec4 color;
        void main() {{
            vec3 p = (world * vec4(position, 1.0)).xyz;
            gl_Position = vec4(vec2(p.x, -p.y) + 1.0 / vec2({WIDTH}, {HEIGHT}), 2.0 * p.z - 1.0, 1.0);
            color = vec4(diffuse.rgb * max(-normalize(mat3(world) * normal).z, 0.0), diffuse.a);
        }}""",
        "#version 330\nin vec4 color; out vec4 result; void main() { result = color; }",
    )
    instances = np.hstack([worlds.reshape(-1, 16), colours])
    buffer = context.buffer(instances, dynamic=True)
    inputs = [(context.buffer(vertices), "3f 3f", "position", "normal"), (buffer, "16f 4f/i", "world", "diffuse")]
    array = context.vertex_array(program, inputs, context.buffer(indices))
    context.enable(context.DEPTH_TEST | context.CULL_FACE)

    def draw():
        buffer.write(instances)
        array.render(instances=len(instances))

    return draw


def with_moderngl(name):
    import moderngl

    os.environ.update(mesa_glthread="true", mesa_glthread_app_profile="1", MESA_DEBUG="silent")  # as d3d2gl does
    context = moderngl.create_context(standalone=True, **({"backend": "egl"} if sys.platform == "linux" else {}))
    target = context.framebuffer(context.texture((WIDTH, HEIGHT), 4), context.depth_texture((WIDTH, HEIGHT)))
    target.use()
    draw = (moderngl_quads if name in QUAD_FRAMES else moderngl_spheres)(context, name)
    pixels = np.empty((HEIGHT, WIDTH, 4), "u1")

    def frame():
        target.clear()
        draw()
        target.read_into(pixels, components=4)

    return fastest(frame)[0], pixels


def main():
    for name in sys.argv[1:] or [*QUAD_FRAMES, *SPHERE_FRAMES]:
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            (ours, picture), (floor, expected) = (pool.apply(side, [name]) for side in (with_d3d2gl, with_moderngl))
        differing = (abs(picture.astype(int) - expected) > 6).any(2).sum() / expected.any(2).sum()
        times = f"d3d2gl {ours * 1e3:6.2f} ms, moderngl {floor * 1e3:6.2f} ms: {ours / floor:.2f} times as long"
        print(f"{name:10} {times}; {differing:.1%} of drawn pixels differ")


if __name__ == "__main__":
    main()
