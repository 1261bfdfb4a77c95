"""Geometry made anew in every frame, streamed through one dynamic vertex buffer with NOOVERWRITE and DISCARD."""

import numpy as np

from _common import ADDITIVE, Demo, d3dcolors, gradient, rainbow, square, unit
from d3d2gl import *

FVF = D3DFVF_XYZ | D3DFVF_DIFFUSE | D3DFVF_TEX1
VERTEX = fvf_dtype(FVF)
CAPACITY, RIBBONS = 8192, 24
AGE = np.linspace(0, 1, 200)[:, None]


def ribbon(number, seconds):
    """A strip along a Lissajous curve that faces the camera and fades towards its tail."""
    phase = number / RIBBONS
    t = 0.7 * seconds + 2.2 * phase - 5.5 * AGE
    path = np.sin(t * [1, 2, 3] + phase * np.array([1.2, -1.6, 1])) * [2.9, 1.9, 1] * (0.6 + 0.4 * phase)
    across = 0.07 * np.sqrt(np.sin(np.pi * AGE**0.3)) * unit(np.cross(np.gradient(path, axis=0), (0, 0, 1)))
    strip = np.zeros((len(AGE), 2), VERTEX)
    strip["position"] = np.stack([path - across, path + across], axis=1)
    strip["diffuse"] = d3dcolors(rainbow(0.5 + 0.6 * phase + seconds / 30) * (1 - AGE))[:, None]
    strip["texcoord0"] = [(0, 0.5), (1, 0.5)]
    return strip.ravel()


with Demo("Dynamic buffer", stretch=True, depth=False) as demo:
    device = demo.device
    glow = demo.texture(gradient(np.abs(square(64)[0]), {0.05: (1, 1, 1), 0.3: (0.3, 0.3, 0.3), 1: (0, 0, 0)}))
    usage = D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY
    ring = demo.own(device.CreateVertexBuffer(CAPACITY * VERTEX.itemsize, usage, FVF, D3DPOOL_DEFAULT))
    used = 0

    for seconds in demo.frames(0xFF060814):
        demo.look((0, 0, -6.2), (0, 0, 0))
        demo.set_states(ADDITIVE | {D3DRS_LIGHTING: False, D3DRS_CULLMODE: D3DCULL_NONE})
        device.SetFVF(FVF)
        device.SetTexture(0, glow)
        device.SetStreamSource(0, ring, 0, VERTEX.itemsize)
        for number in range(RIBBONS):
            strip = ribbon(number, seconds)
            if used + len(strip) > CAPACITY:
                used = 0
            # Appending leaves what earlier draws read alone. Starting again needs fresh memory.
            memcpy(
                ring.Lock(used * VERTEX.itemsize, strip.nbytes, D3DLOCK_NOOVERWRITE if used else D3DLOCK_DISCARD), strip
            )
            ring.Unlock()
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, used, len(strip) - 2)
            used += len(strip)
