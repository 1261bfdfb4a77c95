"""Times D3DX's maths against plain numpy, and the loading of .x files.

Usage: python benchmarks/d3dx.py [FILE.x ...]
"""

import math
import sys

import numpy as np
from common import fastest, new_device

from d3d2gl import *
from d3d2gl.d3dx import *

OBJECTS = 1000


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

    ours, theirs = (seconds / OBJECTS * 1e6 for seconds in fastest(with_d3dx, with_numpy))
    print(f"world matrix, built and set: D3DX {ours:.2f} us, numpy {theirs:.2f} us, {theirs / ours:.2f} times as fast")


def time_loading(device: IDirect3DDevice9, path: str) -> None:
    (seconds,) = fastest(lambda: D3DXLoadMeshFromX(path, D3DXMESH_MANAGED, device)[-1].Release())
    print(f"{path}: loaded in {seconds * 1000:.0f} ms")


def main() -> None:
    device = new_device()
    compare_world_matrices(device)
    for path in sys.argv[1:]:
        time_loading(device, path)


if __name__ == "__main__":
    main()
