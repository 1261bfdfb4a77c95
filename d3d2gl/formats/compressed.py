"""DXT1 to DXT5, ATI1 and ATI2. Arrays are [component, texel, block], so that numpy's inner loop is the long one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.formats.arrays import Bytes, Floats, pad_to_blocks, saturate
from d3d2gl.formats.table import PixelFormat

_TEXELS = np.arange(16, dtype=np.uint64)[:, None]
_TOP_565 = np.array([[31], [63], [31]], np.float32)
_SHIFT_565 = np.array([[11], [5], [0]], np.uint16)

# For each index, the share of the second end point. The order of the end points picks the row.
_COLOUR_SHARES = np.array([[0, 1, 1 / 3, 2 / 3], [0, 1, 1 / 2, 0]], np.float32)
_RAMP_SHARES = np.array([[0, 1, *np.arange(1, 7) / 7], [0, 1, *np.arange(1, 5) / 5, 0, 0]], np.float32)
# The reverse: the index for each step from the first end point to the second.
_COLOUR_INDICES = np.array([[0, 2, 3, 1], [0, 2, 1, 1]], np.uint8)
_RAMP_INDICES = np.array([0, 2, 3, 4, 5, 6, 7, 1], np.uint8)

Words = NDArray[np.uint64]


def _unpack(words: Words, bits: int) -> Bytes:
    """The 16 fields at the bottom of each word."""
    return (words >> _TEXELS * np.uint64(bits)).astype(np.uint8) & np.uint8((1 << bits) - 1)


def _pack(fields: NDArray[Any], bits: int) -> Words:
    words: Words = (fields.astype(np.uint64) << _TEXELS * np.uint64(bits)).sum(axis=0, dtype=np.uint64)
    return words


def _from_565(colours: NDArray[np.uint16]) -> Floats:
    fields: Floats = ((colours >> _SHIFT_565) & _TOP_565.astype(np.uint16)).astype(np.float32)
    return fields / _TOP_565


def _to_565(rgb: Floats) -> NDArray[np.uint16]:
    fields = (rgb.clip(0, 1) * _TOP_565 + 0.5).astype(np.uint16)
    colours: NDArray[np.uint16] = (fields << _SHIFT_565).sum(axis=0, dtype=np.uint16)
    return colours


def _decode_colours(words: Words, may_cut_out: bool, texels: Floats) -> None:
    first, second = words.astype(np.uint16), (words >> np.uint64(16)).astype(np.uint16)
    indices = _unpack(words >> np.uint64(32), 2)
    cuts_out = (first <= second) & may_cut_out
    shares = _COLOUR_SHARES.take(indices + cuts_out * np.uint8(4))
    start, end = _from_565(first)[:, None], _from_565(second)[:, None]
    texels[:3] = start + shares * (end - start)
    if cuts_out.any():
        texels *= ~(cuts_out & (indices == 3))


def _decode_ramp(words: Words) -> Floats:
    """One channel that is stored as two bytes and 3-bit indices."""
    start, end = (field.astype(np.uint8) / np.float32(255) for field in (words, words >> np.uint64(8)))
    indices = _unpack(words >> np.uint64(16), 3)
    has_extremes = start <= end
    values: NDArray[Any] = start + _RAMP_SHARES.take(indices + has_extremes * np.uint8(8)) * (end - start)
    values[has_extremes & (indices == 6)] = 0
    values[has_extremes & (indices == 7)] = 1
    return values


def decode_blocks(format: PixelFormat, rows: Bytes, rgba: Floats) -> None:
    """Fills ``rgba`` from the rows of blocks that cover it."""
    words = np.ascontiguousarray(rows).view("<u8").reshape(-1, format.block_bytes // 8).T
    texels = np.ones((4, 16, words.shape[1]), np.float32)
    if format.name == "ATI1":
        texels[0] = _decode_ramp(words[0])
    elif format.name == "ATI2":  # Green comes first, the other way round from BC5.
        texels[1], texels[0] = _decode_ramp(words[0]), _decode_ramp(words[1])
    else:
        _decode_colours(words[-1], format.name == "DXT1", texels)
        if format.name in ("DXT2", "DXT3"):
            texels[3] = _unpack(words[0], 4) / np.float32(15)
        elif format.name != "DXT1":
            texels[3] = _decode_ramp(words[0])
    picture = texels.reshape(4, 4, 4, len(rows), -1).transpose(3, 1, 4, 2, 0).reshape(len(rows) * 4, -1, 4)
    np.clip(picture[: rgba.shape[0], : rgba.shape[1]], 0, 1, out=rgba)


def _principal_ends(rgb: Floats, counted: Floats) -> tuple[Floats, Floats]:
    """The ends of the line that best fits each block's counted texels."""
    mean = (rgb * counted).sum(axis=1) / np.maximum(counted.sum(axis=0), 1)
    offsets = (rgb - mean[:, None]) * counted
    covariance = np.einsum("itb,jtb->ijb", offsets, offsets)
    widest = np.einsum("iib->ib", covariance).argmax(axis=0)
    axis = (np.arange(3)[:, None] == widest).astype(np.float32)
    for _ in range(4):  # Power iteration
        axis = np.einsum("ijb,jb->ib", covariance, axis)
        axis /= np.sqrt((axis**2).sum(axis=0)) + 1e-12
    along = np.einsum("itb,ib->tb", offsets, axis)
    return mean + axis * along.max(axis=0), mean + axis * along.min(axis=0)


def _steps_along(rgb: Floats, start: Floats, end: Floats, last_step: Floats) -> Floats:
    """The nearest of the evenly spaced colours from ``start`` (0) to ``end`` (``last_step``)."""
    span = end - start
    scaled = span * (last_step / ((span**2).sum(axis=0) + 1e-12))
    steps: Floats = np.rint(np.einsum("itb,ib->tb", rgb, scaled) - (start * scaled).sum(axis=0))
    return np.clip(steps, 0, last_step)


def _refit(rgb: Floats, counted: Floats, shares: Floats, start: Floats, end: Floats) -> tuple[Floats, Floats]:
    """The end points with the least squared error for these shares."""
    a, b = (1 - shares) * counted, shares * counted
    aa, ab, bb = (a * a).sum(axis=0), (a * b).sum(axis=0), (b * b).sum(axis=0)
    a_rgb, b_rgb = np.einsum("itb,tb->ib", rgb, a), np.einsum("itb,tb->ib", rgb, b)
    determinant = aa * bb - ab * ab
    solvable = determinant > 1e-3
    scale = 1 / np.maximum(determinant, 1e-3)
    return (
        np.where(solvable, (a_rgb * bb - b_rgb * ab) * scale, start),
        np.where(solvable, (b_rgb * aa - a_rgb * ab) * scale, end),
    )


def _encode_colours(rgb: Floats, holes: NDArray[np.bool_]) -> Words:
    cuts_out = holes.any(axis=0)
    counted, last_step = (~holes).astype(np.float32), np.where(cuts_out, 2, 3).astype(np.float32)
    start, end = _principal_ends(rgb, counted)
    start, end = _refit(rgb, counted, _steps_along(rgb, start, end, last_step) / last_step, start, end)
    one, other = _to_565(start), _to_565(end)
    low, high = np.minimum(one, other), np.maximum(one, other)
    first, second = np.where(cuts_out, low, high), np.where(cuts_out, high, low)
    steps = _steps_along(rgb, _from_565(first), _from_565(second), last_step).astype(np.uint8)
    indices = _COLOUR_INDICES.take(steps + cuts_out * np.uint8(4))
    indices[holes] = 3
    words: Words = first | second.astype(np.uint64) << np.uint64(16) | _pack(indices, 2) << np.uint64(32)
    return words


def _encode_ramp(values: Floats) -> Words:
    levels = values * 255
    start, end = np.rint(levels.max(axis=0)), np.rint(levels.min(axis=0))
    steps = np.rint((start - levels) * (7 / np.maximum(start - end, 1))).clip(0, 7) * (start > end)
    indices = _RAMP_INDICES.take(steps.astype(np.uint8))
    words: Words = (start + end * 256).astype(np.uint64) | _pack(indices, 3) << np.uint64(16)
    return words


def encode_blocks(format: PixelFormat, rgba: Floats, rows: Bytes) -> None:
    """Fills rows of blocks. DXT2 and DXT4 are stored as they are given: the caller premultiplies."""
    picture = saturate(pad_to_blocks(rgba, 4, 4))
    texels = picture.reshape(len(rows), 4, -1, 4, 4).transpose(4, 1, 3, 0, 2).reshape(4, 16, -1)
    if format.name == "ATI1":
        words = [_encode_ramp(texels[0])]
    elif format.name == "ATI2":
        words = [_encode_ramp(texels[1]), _encode_ramp(texels[0])]
    else:
        words = [_encode_colours(texels[:3], holes=(texels[3] < 0.5) & (format.name == "DXT1"))]
        if format.name in ("DXT2", "DXT3"):
            words.insert(0, _pack(texels[3] * 15 + 0.5, 4))
        elif format.name != "DXT1":
            words.insert(0, _encode_ramp(texels[3]))
    rows.view("<u8")[...] = np.stack(words, axis=-1).reshape(len(rows), -1)
