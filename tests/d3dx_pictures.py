"""Builds image files and reads pixels, for the tests of D3DX's textures and 2D drawing."""

import io
import struct

import numpy as np
from PIL import Image

from d3d2gl import *
from d3d2gl.d3dx import *


def noise(width, height, channels=4, seed=0):
    return np.random.default_rng(seed).integers(0, 256, (height, width, channels), np.uint8)


def image_file(image, kind="PNG", **options):
    stream = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(np.asarray(image, np.uint8))).save(
        stream, kind, **options
    )
    return stream.getvalue()


ARGB_MASKS = (0x41, 0, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
CUBE, VOLUME = 0xFE00, 0x200000


def fourcc(code):
    return (4, code if isinstance(code, int) else int.from_bytes(code, "little"), 0, 0, 0, 0, 0)


def dds_file(width, height, data, pixel_format=ARGB_MASKS, levels=0, depth=0, caps2=0, pitch=0):
    fields = 124, 0x1007, height, width, pitch, depth, levels, 32, *pixel_format, 0x1000, caps2
    return struct.pack("<4s7I44x10I12x", b"DDS ", *fields) + bytes(data)


def load(device, data, size=D3DX_DEFAULT_NONPOW2, levels=1, format=D3DFMT_A8R8G8B8, filter=D3DX_DEFAULT, **others):
    options = {"Usage": 0, "Pool": D3DPOOL_MANAGED, "MipFilter": D3DX_DEFAULT} | others
    width, height = size if isinstance(size, tuple) else (size, size)
    return D3DXCreateTextureFromFileInMemoryEx(
        device, data, len(data), width, height, levels, Format=format, Filter=filter, **options
    )


def locked_bytes(surface, bytes_per_texel=4):
    desc, lock = surface.GetDesc(), surface.LockRect(None, D3DLOCK_READONLY)
    shape, strides = (desc.Height, desc.Width, bytes_per_texel), (lock.Pitch, bytes_per_texel, 1)
    texels = np.ndarray(shape, np.uint8, lock.pBits, strides=strides).copy()
    surface.UnlockRect()
    return texels


def rgba_of(texture, level=0):
    """Of an A8R8G8B8 texture that can be locked."""
    return locked_bytes(texture.GetSurfaceLevel(level))[..., [2, 1, 0, 3]]


def target_rgb(device):
    target = device.GetRenderTarget(0)
    desc = target.GetDesc()
    copy = device.CreateOffscreenPlainSurface(desc.Width, desc.Height, desc.Format, D3DPOOL_SYSTEMMEM)
    device.GetRenderTargetData(target, copy)
    return locked_bytes(copy)[..., 2::-1].astype(int)


def drawn(device, draw, background=0):
    """The RGB of a cleared target after ``draw()``."""
    device.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, background, 1.0, 0)
    device.BeginScene()
    draw()
    device.EndScene()
    return target_rgb(device)


def ink_box(rgb):
    """The left, top, right and bottom of what is not black."""
    rows, columns = np.nonzero(rgb.any(axis=2))
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


class DrawCounter:
    """Stands in for a device and counts its draws."""

    def __init__(self, device):
        self.device, self.draws = device, 0

    def __getattr__(self, name):
        self.draws += name.startswith("Draw")
        return getattr(self.device, name)
