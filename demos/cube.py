"""Three textures in one pass: bricks, times a wandering light map, plus a neon sign."""

import math

import numpy as np

from _common import Demo, gradient, noise, square
from d3d2gl import *
from d3d2gl.d3dx import *

FVF = D3DFVF_XYZ | D3DFVF_TEX1
FACE = [(-1, 1, -1, 0, 0), (1, 1, -1, 1, 0), (-1, -1, -1, 0, 1), (1, -1, -1, 1, 1)]  # x, y, z, u, v
SIDES = [(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (0, 3)]  # Quarter turns of yaw and pitch


def bricks():
    y, x = np.mgrid[:256, :256]
    x = x + y // 32 % 2 * 32
    shade = np.random.RandomState(1).rand(8, 4)[y // 32, x // 64 % 4]
    clay = gradient(0.4 * shade + 0.6 * noise(256, 0.9), {0.2: (0.42, 0.16, 0.11), 0.8: (0.85, 0.47, 0.3)})
    return np.where(((x % 64 < 3) | (y % 32 < 3))[..., None], (0.55, 0.52, 0.48), clay)


def light_map():
    return gradient(np.hypot(*square(128)), {0: (0.9, 0.82, 0.62), 0.45: (0.6, 0.54, 0.44), 0.95: (0.1, 0.12, 0.22)})


def neon():
    x, y = square(256)
    star = np.hypot(x, y) - 0.52 - 0.13 * np.cos(5 * np.arctan2(x, -y))
    return gradient(np.abs(star), {0.008: (1, 1, 1), 0.03: (0, 0.55, 0.8), 0.07: (0, 0.18, 0.36), 0.22: (0, 0, 0)})


def cube_vertices():
    turns = [D3DXMatrixRotationYawPitchRoll(yaw * D3DX_PI / 2, pitch * D3DX_PI / 2, 0) for yaw, pitch in SIDES]
    return np.array([(*D3DXVec3TransformCoord(point[:3], turn), *point[3:]) for turn in turns for point in FACE], "f4")


with Demo("Multitextured cube") as demo:
    device = demo.device
    stages = [(bricks, D3DTOP_SELECTARG1), (light_map, D3DTOP_MODULATE2X), (neon, D3DTOP_ADD)]
    stages = [(demo.texture(paint()), operation) for paint, operation in stages]

    vertices = demo.own(device.CreateVertexBuffer(24 * 20, D3DUSAGE_WRITEONLY, FVF, D3DPOOL_MANAGED))
    memcpy(vertices.Lock(0, 0, 0), cube_vertices())
    vertices.Unlock()
    indices = demo.own(device.CreateIndexBuffer(36 * 2, D3DUSAGE_WRITEONLY, D3DFMT_INDEX16, D3DPOOL_MANAGED))
    memcpy(indices.Lock(0, 0, 0), np.array([4 * side + i for side in range(6) for i in (0, 1, 2, 2, 1, 3)], "u2"))
    indices.Unlock()

    for seconds in demo.frames(0xFF101424):
        demo.look((0, 2, -4.3), (0, -0.1, 0))
        device.SetTransform(D3DTS_WORLD, D3DXMatrixRotationYawPitchRoll(0.6 + seconds / 2, -0.2, seconds / 5))
        device.SetRenderState(D3DRS_LIGHTING, False)
        for stage, (texture, operation) in enumerate(stages):
            device.SetTexture(stage, texture)
            device.SetTextureStageState(stage, D3DTSS_COLOROP, operation)
            device.SetTextureStageState(stage, D3DTSS_TEXCOORDINDEX, 0)
            device.SetSamplerState(stage, D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP)
            device.SetSamplerState(stage, D3DSAMP_ADDRESSV, D3DTADDRESS_CLAMP)

        wander = D3DXMatrixIdentity()  # Two coordinates are read as (u, v, 1), so the third row moves them.
        wander._31, wander._32 = 0.2 * math.sin(1.3 * seconds), 0.2 * math.cos(seconds)
        device.SetTransform(D3DTS_TEXTURE1, wander)
        device.SetTextureStageState(1, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2)

        device.SetFVF(FVF)
        device.SetStreamSource(0, vertices, 0, 20)
        device.SetIndices(indices)
        device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 24, 0, 12)
