"""A galaxy of 12,000 point sprites that shrink with distance and add up their light."""

import numpy as np

from _common import ADDITIVE, Demo, d3dcolors, gradient, square
from d3d2gl import *

FVF = D3DFVF_XYZ | D3DFVF_PSIZE | D3DFVF_DIFFUSE
VERTEX = fvf_dtype(FVF)
COUNT = 12_000
STARLIGHT = {0: (1, 0.7, 0.35), 1: (1, 0.5, 0.4), 2.2: (0.5, 0.4, 1), 4: (0.25, 0.55, 1)}

random = np.random.RandomState(2)
radius = 0.02 + random.gamma(1.9, 0.95, COUNT)
phase = random.uniform(0, 2 * np.pi, COUNT)
scatter = random.normal(0, 0.05, (COUNT, 3)) * np.outer(1 + 3 * np.exp(-2 * radius), (1, 1.2, 1))
is_dust = np.arange(COUNT) % 12 == 0

stars = np.zeros(COUNT, VERTEX)
stars["psize"] = np.where(is_dust, 0.6, 0.045 + 0.1 * random.rand(COUNT) ** 12)
stars["diffuse"] = d3dcolors(gradient(radius, STARLIGHT) * np.where(is_dust, 0.09, 0.7)[:, None])


def positions(seconds):
    """Each orbit is an ellipse, turned a little further than the one inside it. Arms appear where they crowd."""
    angle = phase + seconds / (1 + radius)
    place = radius * (np.cos(angle) + 0.66j * np.sin(angle)) * np.exp(-1.15j * radius)
    return np.column_stack([place.real, np.zeros(COUNT), place.imag]) + scatter


with Demo("Particles", stretch=True, depth=False) as demo:
    device = demo.device
    spark = demo.texture(np.dstack([(1 - np.hypot(*square(64))).clip(0) ** 2] * 3))
    usage = D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY | D3DUSAGE_POINTS
    vertices = demo.own(device.CreateVertexBuffer(stars.nbytes, usage, FVF, D3DPOOL_DEFAULT))

    for seconds in demo.frames(0xFF03040C):
        stars["position"] = positions(seconds)
        memcpy(vertices.Lock(0, 0, D3DLOCK_DISCARD), stars)
        vertices.Unlock()

        demo.look((5.2 * np.sin(seconds / 12), 5, -5.2 * np.cos(seconds / 12)), (0, -0.4, 0))
        demo.set_states(ADDITIVE | {D3DRS_LIGHTING: False, D3DRS_POINTSPRITEENABLE: True})
        demo.set_states({D3DRS_POINTSCALEENABLE: True, D3DRS_POINTSCALE_A: 0.0, D3DRS_POINTSCALE_C: 1.0})
        device.SetFVF(FVF)
        device.SetTexture(0, spark)
        device.SetStreamSource(0, vertices, 0, VERTEX.itemsize)
        device.DrawPrimitive(D3DPT_POINTLIST, 0, COUNT)
