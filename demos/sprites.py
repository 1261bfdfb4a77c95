"""Sprites as 2D games draw them: a DrawPrimitiveUP for each, in screen coordinates, with alpha blending."""

import math
import struct

import numpy as np

from _common import HEIGHT, TRANSLUCENT, WIDTH, Demo, d3dcolors, rainbow, square
from d3d2gl import *

FVF = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1
VERTEX = struct.Struct("4f I 2f")
COUNT = 600
GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))


def bead():
    """A grey ball with a soft edge. MODULATE2X gives it a sprite's colour at 0.5, and a highlight above that."""
    x, y = square(64)
    radius = np.hypot(x, y)
    lit = (0.7 * np.sqrt(np.maximum(1 - radius**2, 0)) - 0.45 * x - 0.55 * y).clip(0, 1)
    grey = 0.12 + 0.38 * lit + 0.5 * lit**30
    return np.dstack([grey, grey, grey, (1 - radius) * 16])


def draw_sprite(device, x, y, size, colour):
    left, top = x - size / 2 - 0.5, y - size / 2 - 0.5  # Half a pixel lines texels up with pixels.
    quad = b"".join(VERTEX.pack(left + u * size, top + v * size, 0, 1, colour, u, v) for v in (0, 1) for u in (0, 1))
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, quad, VERTEX.size)


with Demo("Sprites", stretch=True, depth=False) as demo:
    device, texture = demo.device, demo.texture(bead())
    colours = [int(d3dcolors(rainbow(0.1 - n / COUNT * 0.8 - n % 2 * 0.03))) for n in range(COUNT)]

    for seconds in demo.frames(0xFF101424):
        demo.set_states(TRANSLUCENT)
        device.SetFVF(FVF)
        device.SetTexture(0, texture)
        device.SetTextureStageState(0, D3DTSS_COLOROP, D3DTOP_MODULATE2X)
        for n, colour in enumerate(colours):
            distance, angle = 9.4 * math.sqrt(n + 0.5), n * GOLDEN_ANGLE + seconds / 6
            size = 15 + distance / 70 + 5 * math.sin(distance / 22 - 3 * seconds)
            x, y = WIDTH / 2 + distance * math.cos(angle), HEIGHT / 2 + distance * math.sin(angle)
            draw_sprite(device, x, y, size, colour)
