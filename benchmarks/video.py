"""Times StretchRect from 1080p YUV surfaces against the same from an RGB one.

Usage: python benchmarks/video.py
"""

import time
from functools import partial

import numpy as np
from common import fastest, new_device

from d3d2gl import *

WIDTH, HEIGHT = 1920, 1080
FORMATS = {
    "X8R8G8B8": D3DFMT_X8R8G8B8,
    "A8R8G8B8": D3DFMT_A8R8G8B8,
    "YV12": D3DFMT_YV12,
    "NV12": D3DFMT_NV12,
    "YUY2": D3DFMT_YUY2,
}
PART = 800, 400, 816, 416
#: Whether the surface is filled anew, the source rectangle, and the destination rectangle.
CASES = {
    "a new frame": (True, None, None),
    "a new frame, scaled to 720p": (True, None, (0, 0, 1280, 720)),
    "16x16 of a new frame": (True, PART, PART),
    "the same frame": (False, None, None),
    "16x16 of the same frame": (False, PART, PART),
}


def main() -> None:
    device = new_device()
    target = device.CreateRenderTarget(WIDTH, HEIGHT, D3DFMT_X8R8G8B8)
    finished = device.CreateQuery(D3DQUERYTYPE_EVENT)
    noise = np.random.default_rng(1).bytes(4 * WIDTH * HEIGHT)
    surfaces = [device.CreateOffscreenPlainSurface(WIDTH, HEIGHT, code, D3DPOOL_DEFAULT) for code in FORMATS.values()]

    def show(surface: IDirect3DSurface9, is_new: bool, source_rect: object, target_rect: object) -> None:
        if is_new:
            bits = surface.LockRect().pBits
            bits[:] = memoryview(noise)[: len(bits)]
            surface.UnlockRect()
        device.StretchRect(surface, source_rect, target, target_rect, D3DTEXF_LINEAR)
        finished.Issue(D3DISSUE_END)
        while finished.GetData(None, 0, D3DGETDATA_FLUSH) == S_FALSE:
            time.sleep(0)

    for name, case in CASES.items():
        rgb, *others = fastest(*(partial(show, surface, *case) for surface in surfaces))
        ratios = ", ".join(f"{label} {each / rgb:.2f}" for label, each in zip(list(FORMATS)[1:], others, strict=True))
        print(f"{name}: X8R8G8B8 {rgb * 1000:.2f} ms; times that: {ratios}")


if __name__ == "__main__":
    main()
