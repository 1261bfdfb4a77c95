"""The stencil buffer twice over: it confines a reflection to a mirror, and lets shadows darken each pixel once."""

import math

from _common import OPAQUE, TRANSLUCENT, Demo, material, rainbow, square, sunlight, tiles
from d3d2gl import *
from d3d2gl.d3dx import *

TO_SUN = (-0.7, 1, -0.2)
MIRROR_Z = 2.6
GOLD = material((0.85, 0.62, 0.2), gloss=0.8)
IDENTITY = D3DXMatrixIdentity()
FLATTEN = D3DXMatrixShadow((*TO_SUN, 0), (0, 1, 0, -0.01))  # Onto a plane just above the floor
REFLECT = D3DXMatrixReflect((0, 0, 1, -MIRROR_Z))
# Stencil values. Each is raised by one where a shadow has fallen.
ROOM, REFLECTION = 0, 2


def things(seconds):
    """The mesh, world matrix and material of all that casts a shadow."""
    yield teapot, D3DXMatrixRotationY(seconds / 2) * D3DXMatrixTranslation(0, 1.2, 0), material((0.85, 0.15, 0.1), 1)
    for n in range(7):
        place = D3DXMatrixTranslation(2.1, 0.28 + abs(math.sin(2 * seconds + n)), 0)
        yield ball, place * D3DXMatrixRotationY(n * math.tau / 7 - seconds / 3), material(rainbow(n / 7), 1)


def draw_room(seconds, space, stencil):
    """Draws through the matrix ``space``, on the pixels that have this stencil value."""
    device.SetLight(0, sunlight(D3DXVec3TransformNormal(-D3DXVECTOR3(TO_SUN), space), (0.85, 0.8, 0.7)))
    demo.set_states(OPAQUE | {D3DRS_STENCILFUNC: D3DCMP_EQUAL, D3DRS_STENCILREF: stencil})
    device.SetRenderState(D3DRS_STENCILPASS, D3DSTENCILOP_KEEP)
    for mesh, world, paint in things(seconds):
        demo.draw(mesh, world * space, paint)
    device.SetTexture(0, marble)
    demo.draw(floor, space, material((1, 1, 1)))
    device.SetTexture(0, None)

    demo.set_states(TRANSLUCENT | {D3DRS_STENCILPASS: D3DSTENCILOP_INCR, D3DRS_CULLMODE: D3DCULL_NONE})
    for mesh, world, _ in things(seconds):
        demo.draw(mesh, world * FLATTEN * space, material((0, 0, 0), alpha=0.55))
    demo.set_states(OPAQUE | {D3DRS_CULLMODE: D3DCULL_CCW})


def draw_mirror(seconds):
    demo.set_states({D3DRS_STENCILFUNC: D3DCMP_ALWAYS, D3DRS_STENCILREF: REFLECTION})
    demo.set_states({D3DRS_STENCILPASS: D3DSTENCILOP_REPLACE})
    demo.draw(glass, IDENTITY, material((0, 0, 0), glow=(0.16, 0.22, 0.34)))
    device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0)  # The reflection lies behind the glass.
    device.SetRenderState(D3DRS_CULLMODE, D3DCULL_CW)  # Reflecting turns every triangle over.
    draw_room(seconds, REFLECT, REFLECTION)


with Demo("Mirror and shadows") as demo:
    device = demo.device
    teapot, ball = demo.shape(D3DXCreateTeapot), demo.shape(D3DXCreateSphere, 0.28, 24, 16)
    x, y = square(2)
    floor = demo.grid(4 * x, 0, 3 * y + MIRROR_Z - 3, repeats=3)
    marble = demo.texture(tiles((0.95, 0.92, 0.85), (0.3, 0.42, 0.5)))
    glass = demo.grid(3.8 * x, 2 + 2 * y, MIRROR_Z, colours=(0, 0, 0))
    bar = demo.shape(D3DXCreateBox, 1, 1, 0.2)
    frame = [(0.2, 4, -3.9, 2), (0.2, 4, 3.9, 2), (8, 0.2, 0, 4.1), (7.6, 0.1, 0, 0.05)]  # Width, height, x, y

    for seconds in demo.frames(0xFF101424):
        demo.look((3.2 * math.cos(seconds / 4), 4.2, -7.4), (0.4, 1.2, 0.6))
        demo.set_states({D3DRS_AMBIENT: 0xFF606068, D3DRS_SPECULARENABLE: True, D3DRS_NORMALIZENORMALS: True})
        device.LightEnable(0, True)
        device.SetRenderState(D3DRS_STENCILENABLE, True)
        draw_room(seconds, IDENTITY, ROOM)
        device.SetRenderState(D3DRS_STENCILENABLE, False)
        for width, height, x, y in frame:
            demo.draw(bar, D3DXMatrixScaling(width, height, 1) * D3DXMatrixTranslation(x, y, MIRROR_Z), GOLD)
        device.SetRenderState(D3DRS_STENCILENABLE, True)
        draw_mirror(seconds)
