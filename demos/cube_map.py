"""Render to texture: the scene is drawn into the six faces of a cube map, which a chrome teapot then reflects."""

import math

import numpy as np

from _common import Demo, gradient, material, rainbow, square, sunlight, tiles
from d3d2gl import *
from d3d2gl.d3dx import *

SIZE = 256
# The direction and the up vector of each face, in the order of D3DCUBEMAP_FACES
FACES = [
    ((1, 0, 0), (0, 1, 0)), ((-1, 0, 0), (0, 1, 0)), ((0, 1, 0), (0, 0, -1)),
    ((0, -1, 0), (0, 0, 1)), ((0, 0, 1), (0, 1, 0)), ((0, 0, -1), (0, 1, 0)),
]  # fmt: skip
SKY = {0: (1, 0.8, 0.55), 0.12: (0.95, 0.5, 0.4), 0.4: (0.35, 0.35, 0.7), 1.5: (0.08, 0.14, 0.4)}


def draw_surroundings(seconds):
    device.SetRenderState(D3DRS_LIGHTING, False)
    demo.draw(sky, D3DXMatrixIdentity(), material((1, 1, 1)))
    device.SetTexture(0, marble)
    demo.draw(floor, D3DXMatrixIdentity(), material((1, 1, 1)))
    device.SetTexture(0, None)
    device.SetRenderState(D3DRS_LIGHTING, True)
    for n in range(8):
        world = D3DXMatrixRotationX(seconds + n) * D3DXMatrixTranslation(2.5, 0.5 * math.sin(seconds + 2 * n), 0)
        world *= D3DXMatrixRotationY(n * math.tau / 8 + seconds / 3)
        demo.draw(shapes[n % 2], world, material(rainbow(n / 8), gloss=0.8))


def update_cube_map(seconds):
    back_buffer, depth_buffer = device.GetRenderTarget(0), device.GetDepthStencilSurface()
    device.SetDepthStencilSurface(cube_depth)
    device.SetTransform(D3DTS_PROJECTION, D3DXMatrixPerspectiveFovLH(D3DX_PI / 2, 1, 0.5, 100))
    for face, (direction, up) in enumerate(FACES):
        surface = cube_map.GetCubeMapSurface(face, 0)
        device.SetRenderTarget(0, surface)
        surface.Release()
        device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0, 1.0, 0)
        device.SetTransform(D3DTS_VIEW, D3DXMatrixLookAtLH((0, 0, 0), direction, up))
        draw_surroundings(seconds)
    device.SetRenderTarget(0, back_buffer)
    device.SetDepthStencilSurface(depth_buffer)
    back_buffer.Release()
    depth_buffer.Release()


def draw_teapot(seconds):
    to_world = D3DXMatrixTranspose(device.GetTransform(D3DTS_VIEW))  # Reflections are generated in camera space.
    to_world._14 = to_world._24 = to_world._34 = 0
    device.SetTransform(D3DTS_TEXTURE0, to_world)
    device.SetTexture(0, cube_map)
    device.SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR)
    device.SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT3)
    demo.draw(teapot, D3DXMatrixRotationY(-seconds / 4), material((0.3, 0.3, 0.3), gloss=1, glow=(0.7, 0.7, 0.7)))
    device.SetTextureStageState(0, D3DTSS_TEXCOORDINDEX, 0)
    device.SetTextureStageState(0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_DISABLE)
    device.SetTexture(0, None)


with Demo("Cube map", stretch=True) as demo:
    device = demo.device
    cube_map = demo.own(device.CreateCubeTexture(SIZE, 1, D3DUSAGE_RENDERTARGET, D3DFMT_X8R8G8B8, D3DPOOL_DEFAULT))
    cube_depth = demo.own(device.CreateDepthStencilSurface(SIZE, SIZE, D3DFMT_D16, D3DMULTISAMPLE_NONE, 0, True))
    teapot = demo.shape(D3DXCreateTeapot)
    shapes = [demo.shape(D3DXCreateSphere, 0.35, 24, 16), demo.shape(D3DXCreateTorus, 0.12, 0.3, 12, 24)]
    x, z = square(2)
    floor, marble = demo.grid(40 * x, -1.5, 40 * z, repeats=13), demo.texture(tiles((1, 0.9, 0.8), (0.2, 0.16, 0.25)))
    bearing, elevation = np.meshgrid(np.linspace(0, math.tau, 33), np.linspace(-0.1, math.pi / 2, 33))
    ring = 40 * np.cos(elevation)
    sky = demo.grid(ring * np.sin(bearing), 40 * np.sin(elevation), ring * np.cos(bearing), gradient(elevation, SKY))

    for seconds in demo.frames(0xFF000000):
        demo.set_states({D3DRS_AMBIENT: 0xFF605060, D3DRS_SPECULARENABLE: True})
        device.SetLight(0, sunlight((0.6, -0.8, 0.7), (0.9, 0.85, 0.75)))
        device.LightEnable(0, True)
        update_cube_map(seconds)
        demo.look((0, 1.3, -5.2), (0, 0, 0))
        draw_surroundings(seconds)
        draw_teapot(seconds)
