"""Times D3DXCreateTexture against CreateTexture, and file names in the wrong letter case against exact ones.

Usage: python benchmarks/d3dx_textures.py
"""

import tempfile
from pathlib import Path

from common import fastest, new_device

from d3d2gl import *
from d3d2gl.d3dx import *

TEXTURES = 200


def compare_creation(device: IDirect3DDevice9) -> None:
    options = 64, 64, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED

    def with_d3dx() -> None:
        for _ in range(TEXTURES):
            D3DXCreateTexture(device, *options).Release()

    def directly() -> None:
        for _ in range(TEXTURES):
            device.CreateTexture(*options).Release()

    d3dx, direct = (seconds / TEXTURES * 1e6 for seconds in fastest(with_d3dx, directly))
    print(f"D3DXCreateTexture {d3dx:.0f} us, CreateTexture {direct:.0f} us: {d3dx / direct:.1f} times as long")


def compare_letter_case(device: IDirect3DDevice9, count: int) -> None:
    texture = D3DXCreateTexture(device, 4, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    data = D3DXSaveTextureToFileInMemory(D3DXIFF_DDS, texture)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "Media").mkdir()
        for number in range(count):
            Path(folder, "Media", f"Wall{number}.dds").write_bytes(data)

        def load(pattern: str) -> None:
            for number in range(count):
                D3DXCreateTextureFromFile(device, folder + pattern.format(number)).Release()

        times = fastest(lambda: load("/media\\WALL{}.DDS"), lambda: load("/Media/Wall{}.dds"))
    wrong, exact = (seconds / count * 1e6 for seconds in times)
    print(f"{count} files: wrong case {wrong:.0f} us each, exact {exact:.0f} us: {wrong / exact:.2f} times as long")


def main() -> None:
    device = new_device()
    compare_creation(device)
    for count in (200, 2000):
        compare_letter_case(device, count)


if __name__ == "__main__":
    main()
