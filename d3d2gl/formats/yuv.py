"""Formats whose texels share their colour: packed and planar YUV, and the two RGB formats that are packed alike."""

import numpy as np

from d3d2gl.formats.arrays import Bytes, Floats, pad_to_blocks, saturate, to_bytes
from d3d2gl.formats.table import PixelFormat

# The byte of a pair that holds the first texel's own value (Y or G), and those of the shared two (U and V, or R and B).
# The RGB names list each 16-bit half from its high byte down, so R8G8_B8G8 starts with green. So says the D3DFORMAT
# page, and Microsoft's table of legacy formats and DXVK both match it with Direct3D 10's G8R8_G8B8.
_PACKED_OFFSETS = {"UYVY": (1, 0, 2), "YUY2": (0, 1, 3), "R8G8_B8G8": (0, 1, 3), "G8R8_G8B8": (1, 0, 2)}

# BT.601 with studio range: rows are Y, U and V.
_RGB_TO_YUV = np.array([[65.481, 128.553, 24.966], [-37.797, -74.203, 112.0], [112.0, -93.786, -18.214]]) / 255
_YUV_OFFSET = np.array([16, 128, 128]) / 255
_RGB_TO_GRB = np.array([[0.0, 1, 0], [1, 0, 0], [0, 0, 1]])


def _colour_space(format: PixelFormat) -> tuple[Floats, Floats]:
    """The matrix and the offset that take RGB to the stored values."""
    matrix, offset = (_RGB_TO_GRB, np.zeros(3)) if "G8" in format.name else (_RGB_TO_YUV, _YUV_OFFSET)
    return matrix.astype(np.float32), offset.astype(np.float32)


def _planes(format: PixelFormat, rows: Bytes, height: int) -> tuple[Bytes, Bytes, Bytes]:
    """Views of the full-size plane and of the two shared ones."""
    if not format.is_planar:
        own, first, second = _PACKED_OFFSETS[format.name]
        return rows[:, own::2], rows[:, first::4], rows[:, second::4]
    luma, chroma = rows[:height], rows[height:]
    if format.name == "NV12":
        return luma, chroma[:, 0::2], chroma[:, 1::2]
    v, u = chroma.reshape(2, len(chroma), -1)  # Two planes of half the pitch
    return luma, u, v


def decode_yuv(format: PixelFormat, rows: Bytes, rgba: Floats) -> None:
    """Fills ``rgba``. Rows of a planar format are as wide as its pitch."""
    height, width = rgba.shape[:2]
    own, *shared = _planes(format, rows, height)
    shared = [plane.repeat(2 if format.is_planar else 1, axis=0).repeat(2, axis=1) for plane in shared]
    stored = np.stack([plane[:height, :width] for plane in (own, *shared)], axis=-1)
    matrix, offset = _colour_space(format)
    inverse = np.linalg.inv(matrix).T
    for y in range(height):
        rgba[y, :, :3] = np.clip((stored[y] / np.float32(255) - offset) @ inverse, 0, 1)
    rgba[..., 3] = 1


def encode_yuv(format: PixelFormat, rgba: Floats, rows: Bytes) -> None:
    """Fills ``rows``. Shared values are the mean of the texels that share them."""
    own, first, second = _planes(format, rows, len(rgba))
    matrix, offset = _colour_space(format)
    step = 2 if format.is_planar else 1
    for y in range(0, len(rgba), step):
        stored = saturate(pad_to_blocks(rgba[y : y + step], 2, 1)[..., :3]) @ matrix.T + offset
        own[y : y + step] = to_bytes(stored[..., 0])
        shared = to_bytes((stored[:, 0::2] + stored[:, 1::2]).mean(axis=0) / 2)
        first[y // step], second[y // step] = shared[:, 1], shared[:, 2]
