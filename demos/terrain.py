"""A flight over lit, vertex-coloured mountains and translucent water, into per-pixel fog."""

import math

import numpy as np

from _common import OPAQUE, TRANSLUCENT, Demo, gradient, material, noise, square, sunlight
from d3d2gl import *
from d3d2gl.d3dx import *

HAZE = (0.93, 0.8, 0.72)
GROUND = {
    -2: (0.1, 0.25, 0.3), 0.15: (0.8, 0.72, 0.5), 0.7: (0.3, 0.48, 0.18), 3: (0.16, 0.33, 0.16),
    5.5: (0.42, 0.36, 0.32), 7.5: (0.5, 0.46, 0.45), 8.5: (1, 1, 1),
}  # fmt: skip
SKY = {0: HAZE, 12: (0.78, 0.76, 0.8), 45: (0.3, 0.48, 0.8)}
ROUTE_RADIUS = 30
WHITE = material((1, 1, 1))


def heights(x, z):
    """Ridged noise, sunk into a ring of lakes under the camera's route."""
    ridges = 1 - np.abs(2 * noise(len(x), 2.1, seed=4) - 1)
    shore = 1 - np.exp(-(((np.hypot(x, z) - ROUTE_RADIUS) / 11) ** 2))
    return 13 * ridges**2.5 * (0.2 + 0.8 * shore) - 2.2


with Demo("Fogged terrain") as demo:
    device = demo.device
    x, z = np.multiply(square(200), 75)
    y = heights(x, z)
    land = demo.grid(x, y, z, gradient(y + 2 * noise(200, 0.8) - 1, GROUND), repeats=24)
    water = demo.grid(2 * x[::199, ::199], 0, 2 * z[::199, ::199], (0.2, 0.5, 0.7, 0.7), repeats=60)
    detail = demo.texture(np.dstack([0.7 + 0.3 * noise(128, 0.9)] * 3))
    bearing, altitude = np.meshgrid(np.linspace(0, math.tau, 33), np.linspace(-20, 100, 25))
    sky = demo.grid(120 * np.sin(bearing), altitude, 120 * np.cos(bearing), gradient(altitude, SKY))

    for seconds in demo.frames(D3DCOLOR_COLORVALUE(*HAZE, 1)):
        eye, at = (
            (ROUTE_RADIUS * math.cos(a), 5, ROUTE_RADIUS * math.sin(a)) for a in (seconds / 9, seconds / 9 + 0.6)
        )
        demo.look(eye, D3DXVECTOR3(at) - (0, 1.5, 0), far=250)

        demo.set_states(OPAQUE | {D3DRS_LIGHTING: False, D3DRS_FOGENABLE: False})
        device.SetTexture(0, None)
        demo.draw(sky, D3DXMatrixTranslation(*eye), WHITE)

        demo.set_states({D3DRS_LIGHTING: True, D3DRS_AMBIENT: 0xFF505C78, D3DRS_AMBIENTMATERIALSOURCE: D3DMCS_COLOR1})
        demo.set_states({D3DRS_FOGENABLE: True, D3DRS_FOGTABLEMODE: D3DFOG_EXP2, D3DRS_FOGDENSITY: 0.019})
        device.SetRenderState(D3DRS_FOGCOLOR, D3DCOLOR_COLORVALUE(*HAZE, 1))
        device.SetLight(0, sunlight((-1, -0.6, -0.2), (1.2, 1, 0.75)))
        device.LightEnable(0, True)
        device.SetTexture(0, detail)
        device.SetTextureStageState(0, D3DTSS_ALPHAOP, D3DTOP_SELECTARG2)
        demo.draw(land, D3DXMatrixIdentity(), WHITE)
        demo.set_states(TRANSLUCENT)
        demo.draw(water, D3DXMatrixIdentity(), WHITE)
