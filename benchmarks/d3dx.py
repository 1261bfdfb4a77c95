"""Times D3DX's maths against plain numpy, and the loading of .x files.

Usage: python benchmarks/d3dx.py [FILE.x ...]
"""

import math
import sys
import timeit
from collections.abc import Callable

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import *

OBJECTS = 1000
ROUNDS = 30


def fastest(*functions: Callable[[], object], rounds: int) -> list[float]:
    """Each one's best time in seconds. They take turns, so that a busy machine slows them alike."""
    times = [[timeit.timeit(function, number=1) for function in functions] for _round in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


def compare_world_matrices(device: IDirect3DDevice9) -> None:
    places = [(1 + index / OBJECTS, index * 0.01, float(index)) for index in range(OBJECTS)]

    def with_d3dx() -> None:
        for size, angle, x in places:
            world = D3DXMatrixScaling(size, size, size) * D3DXMatrixRotationY(angle) * D3DXMatrixTranslation(x, 1, 2)
            device.SetTransform(D3DTS_WORLD, world)

    def with_numpy() -> None:
        for size, angle, x in places:
            s, c = math.sin(angle), math.cos(angle)
            scaling = np.array([[size, 0, 0, 0], [0, size, 0, 0], [0, 0, size, 0], [0, 0, 0, 1]], np.float32)
            rotation = np.array([[c, 0, -s, 0], [0, 1, 0, 0], [s, 0, c, 0], [0, 0, 0, 1]], np.float32)
            translation = np.array([[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [x, 1, 2, 1]], np.float32)
            device.SetTransform(D3DTS_WORLD, scaling @ rotation @ translation)

    ours, theirs = (seconds / OBJECTS * 1e6 for seconds in fastest(with_d3dx, with_numpy, rounds=ROUNDS))
    print(f"world matrix, built and set: D3DX {ours:.2f} us, numpy {theirs:.2f} us, {theirs / ours:.2f} times as fast")


def time_loading(device: IDirect3DDevice9, path: str) -> None:
    (seconds,) = fastest(lambda: D3DXLoadMeshFromX(path, D3DXMESH_MANAGED, device)[-1].Release(), rounds=5)
    print(f"{path}: loaded in {seconds * 1000:.0f} ms")


def main() -> None:
    parameters = D3DPRESENT_PARAMETERS(64, 64, D3DFMT_X8R8G8B8, SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True)
    d3d = Direct3DCreate9(D3D_SDK_VERSION)
    device = d3d.CreateDevice(0, D3DDEVTYPE_HAL, None, D3DCREATE_HARDWARE_VERTEXPROCESSING, parameters)
    compare_world_matrices(device)
    for path in sys.argv[1:]:
        time_loading(device, path)


if __name__ == "__main__":
    main()
