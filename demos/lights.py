"""Fixed-function lighting: three coloured point lights, a spot light and dim moonlight, with specular highlights."""

import math

from _common import Demo, material, square, sunlight, tiles
from d3d2gl import *
from d3d2gl.d3dx import *

LAMP_COLOURS = [(1, 0.25, 0.15), (0.2, 1, 0.35), (0.25, 0.45, 1)]
PORCELAIN = material((0.9, 0.9, 0.9), gloss=1)
SPOT = D3DLIGHT9(
    D3DLIGHT_SPOT, Diffuse=(0.8, 0.72, 0.55, 1), Specular=(1, 1, 1, 1), Position=(1, 7, -2), Direction=(-1, -7, 2),
    Range=20, Attenuation0=1, Falloff=1, Theta=0.4, Phi=0.6,
)  # fmt: skip


def lamp(number, seconds):
    angle, colour = 0.7 * seconds + number * math.tau / 3, (*LAMP_COLOURS[number], 1)
    position = (3 * math.cos(angle), 1.2 + 0.3 * math.sin(2 * angle), 3 * math.sin(angle))
    return D3DLIGHT9(D3DLIGHT_POINT, colour, colour, Position=position, Range=20, Attenuation0=0.3, Attenuation2=0.25)


with Demo("Lights") as demo:
    device = demo.device
    x, z = square(96)  # Light is worked out at vertices, so a floor needs many.
    floor, marble = demo.grid(10 * x, 0, 10 * z, repeats=8), demo.texture(tiles((1, 1, 1), (0.7, 0.7, 0.7)))
    teapot, ball = demo.shape(D3DXCreateTeapot), demo.shape(D3DXCreateSphere, 0.5, 28, 16)

    for seconds in demo.frames(0xFF000000):
        demo.look((0, 5.2, -8.5), (0, -0.4, 0))
        demo.set_states({D3DRS_SPECULARENABLE: True, D3DRS_NORMALIZENORMALS: True})
        lamps = [lamp(number, seconds) for number in range(3)]
        for index, light in enumerate([*lamps, SPOT, sunlight((1, -0.2, 1), (0.16, 0.18, 0.28))]):
            device.SetLight(index, light)
            device.LightEnable(index, True)

        device.SetTexture(0, marble)
        demo.draw(floor, D3DXMatrixIdentity(), material((1, 1, 1)))
        device.SetTexture(0, None)
        demo.draw(teapot, D3DXMatrixRotationY(seconds / 4) * D3DXMatrixTranslation(0, 0.8, 0), PORCELAIN)
        for n in range(12):
            demo.draw(ball, D3DXMatrixTranslation(4.2, 0.5, 0) * D3DXMatrixRotationY(n * math.tau / 12), PORCELAIN)
        for light, colour in zip(lamps, LAMP_COLOURS, strict=True):
            world = D3DXMatrixScaling(0.2, 0.2, 0.2) * D3DXMatrixTranslation(*D3DXVECTOR3(light.Position))
            demo.draw(ball, world, material((0, 0, 0), glow=[0.4 + channel for channel in colour]))
