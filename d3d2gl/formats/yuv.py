"""Formats whose texels share their colour: packed and planar YUV, and the two RGB formats that are packed alike."""

from functools import cache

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

_BAND_TEXELS = 1 << 17
#: Decoding adds 16-bit numbers with so many bits after the point.
_FRACTION_BITS = 5


def _colour_space(format: PixelFormat) -> tuple[Floats, Floats]:
    """The matrix and the offset that take RGB to the stored values."""
    matrix, offset = (_RGB_TO_GRB, np.zeros(3)) if "G8" in format.name else (_RGB_TO_YUV, _YUV_OFFSET)
    return matrix.astype(np.float32), offset.astype(np.float32)


def planes(format: PixelFormat, rows: Bytes, height: int) -> tuple[Bytes, Bytes, Bytes]:
    """Views of the full-size plane and of the two shared ones."""
    if not format.is_planar:
        own, first, second = _PACKED_OFFSETS[format.name]
        return rows[:, own::2], rows[:, first::4], rows[:, second::4]
    luma, chroma = rows[:height], rows[height:]
    if format.name == "NV12":
        return luma, chroma[:, 0::2], chroma[:, 1::2]
    v, u = chroma.reshape(2, len(chroma), -1)  # Two planes of half the pitch
    return luma, u, v


@cache
def _decoding(format: PixelFormat) -> tuple[int, list[list[float]]]:
    """In fixed point: four times the weight of a texel's own value, and rows that give blue, green and red the rest."""
    matrix, offset = _colour_space(format)
    inverse = np.linalg.inv(matrix)[::-1] * (1 << _FRACTION_BITS)
    constant = (1 << _FRACTION_BITS - 1) + 0.5 - inverse @ offset * 255
    return round(4 * inverse[1, 0]), np.column_stack([inverse, constant]).tolist()


def _decode_band(format: PixelFormat, own: Bytes, first: Bytes, second: Bytes, bgra: Bytes) -> None:
    """Every step is contiguous and 16 bits wide, which numpy runs several texels at a time."""
    weight, rows = _decoding(format)
    brightness = (own * np.uint16(weight) >> 2).view(np.int16).reshape(len(first), -1, own.shape[1])
    shared = first.astype(np.float32), second.astype(np.float32)
    channels = []
    for takes_own, *weights, constant in rows:
        colour = sum((plane * each for plane, each in zip(shared, weights, strict=True) if abs(each) > 0.1), constant)
        pairs = (np.broadcast_to(colour, first.shape).astype(np.int32) & 0xFFFF) * np.int32(0x10001)
        channel = pairs.view(np.int16)[:, None] + (brightness if takes_own else np.zeros_like(brightness))
        channel >>= _FRACTION_BITS
        channels.append(channel.clip(np.int16(0), np.int16(255), out=channel).view(np.uint16).reshape(own.shape))
    blue, green, red = channels
    halves = bgra.view("<u2")
    halves[..., 0], halves[..., 1] = green << 8 | blue, red | 0xFF00


def decode_to_bgra(format: PixelFormat, rows: Bytes, height: int, rectangle: tuple[int, int, int, int]) -> Bytes:
    """Blue, green, red and alpha bytes for a rectangle (left, top, right, bottom) that starts on a whole block.

    ``rows`` has the whole picture, ``height`` texels tall. Those of a planar format are as wide as its pitch.
    """
    left, top, right, bottom = rectangle
    tall, pairs = 2 if format.is_planar else 1, slice(left // 2, (right + 1) // 2)
    own, first, second = planes(format, rows, height)
    own = own[top:bottom, left : 2 * pairs.stop]
    if len(own) % tall:
        own = np.vstack([own, own[-1:]])
    bgra = np.empty((*own.shape, 4), np.uint8)
    step = max(_BAND_TEXELS // own.shape[1] // 2, 1) * 2
    for start in range(0, len(own), step):
        band = slice(start, min(start + step, len(own)))
        shared = slice((top + band.start) // tall, (top + band.stop) // tall), pairs
        _decode_band(format, own[band], first[shared], second[shared], bgra[band])
    return bgra[: bottom - top, : right - left]


def decode_yuv(format: PixelFormat, rows: Bytes, rgba: Floats) -> None:
    """Fills ``rgba``."""
    height, width = rgba.shape[:2]
    np.divide(decode_to_bgra(format, rows, height, (0, 0, width, height))[..., [2, 1, 0, 3]], np.float32(255), out=rgba)


def encode_yuv(format: PixelFormat, rgba: Floats, rows: Bytes) -> None:
    """Fills ``rows``. Shared values are the mean of the texels that share them."""
    own, first, second = planes(format, rows, len(rgba))
    matrix, offset = _colour_space(format)
    step = 2 if format.is_planar else 1
    for y in range(0, len(rgba), step):
        stored = saturate(pad_to_blocks(rgba[y : y + step], 2, 1)[..., :3]) @ matrix.T + offset
        own[y : y + step] = to_bytes(stored[..., 0])
        shared = to_bytes((stored[:, 0::2] + stored[:, 1::2]).mean(axis=0) / 2)
        first[y // step], second[y // step] = shared[:, 1], shared[:, 2]
