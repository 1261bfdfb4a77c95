"""What the benchmarks share: a device, a quad, and a fair way to time things against each other."""

import time

import numpy as np

from d3d2gl import *

WIDTH, HEIGHT = 640, 480
SPRITE_FVF = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1
SPRITE = fvf_dtype(SPRITE_FVF)


def new_device():
    parameters = D3DPRESENT_PARAMETERS(
        WIDTH, HEIGHT, D3DFMT_A8R8G8B8, SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True,
        EnableAutoDepthStencil=True, AutoDepthStencilFormat=D3DFMT_D24S8,
    )  # fmt: skip
    return Direct3DCreate9().CreateDevice(0, D3DDEVTYPE_HAL, None, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)


def quads(count, side=6):
    """Rows of four vertices, as strips, at seeded places and with seeded colours."""
    random = np.random.default_rng(1)
    corners = np.array([[0, 0], [1, 0], [0, 1], [1, 1]], "f4")
    vertices = np.zeros((count, 4), SPRITE)
    vertices["position"] = 0, 0, 0.5, 1
    vertices["position"][..., :2] = (
        random.integers(0, (WIDTH - side, HEIGHT - side), (count, 1, 2)) + corners * side - 0.5
    )
    vertices["diffuse"] = random.integers(0xC0000000, 0xFFFFFFFF, (count, 1))
    vertices["texcoord0"] = corners
    return vertices


def new_texture(device, bgra):
    texture = device.CreateTexture(bgra.shape[1], bgra.shape[0], 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    memcpy(texture.LockRect(0).pBits, bgra)
    texture.UnlockRect(0)
    return texture


def fastest(*functions, seconds=1.0):
    """The shortest time of each function. They take turns, so that a busy moment hits all alike."""
    best, deadline, rounds = [float("inf")] * len(functions), time.perf_counter() + seconds, 0
    while rounds < 5 or time.perf_counter() < deadline:
        rounds += 1
        for index, function in enumerate(functions):
            start = time.perf_counter()
            function()
            best[index] = min(best[index], time.perf_counter() - start)
    return best
