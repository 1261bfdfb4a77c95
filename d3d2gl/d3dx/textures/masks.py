"""Texels that a file describes by a bit mask for each channel."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.formats import FORMATS, Kind, PixelFormat
from d3d2gl.formats.arrays import Bytes

SAME_SIZE = {8: D3DFMT_L8, 16: D3DFMT_L16, 24: D3DFMT_R8G8B8, 32: D3DFMT_A8R8G8B8}


class Storage(NamedTuple):
    """How the file stores texels. ``repair`` turns rows that no Direct3D 9 format describes into ``format``'s."""

    format: PixelFormat
    stored_as: PixelFormat
    repair: Callable[[Bytes], Bytes] | None = None

    @classmethod
    def native(cls, code: int) -> "Storage":
        return cls(FORMATS[code], FORMATS[code])

    def repaired(self, rows: Bytes) -> Bytes:
        return self.repair(rows) if self.repair else rows


def channel_masks(format: PixelFormat, letters: str) -> tuple[int, ...]:
    """0 for a channel that the format lacks."""
    masks = {letter: ((1 << bits) - 1) << shift for letter, shift, bits in format.channels}
    return tuple(masks.get(letter, 0) for letter in letters)


def rgba_storage(bit_count: int, masks: tuple[int, ...]) -> Storage:
    """The format that has these red, green, blue and alpha masks, or else a conversion to eight bits each."""
    for format in FORMATS.values():
        if (format.kind, format.block_bytes * 8, channel_masks(format, "RGBA")) == (Kind.UNORM, bit_count, masks):
            return Storage(format, format)

    def repair(rows: Bytes) -> Bytes:
        texels = rows.reshape(*rows.shape[:2], -1, bit_count // 8)
        words = np.ascontiguousarray(np.pad(texels, ((0, 0), (0, 0), (0, 0), (0, 4 - bit_count // 8)))).view("<u4")
        bgra = np.zeros(words.shape[:3] + (4,), np.uint8)
        for component, mask in zip((2, 1, 0, 3), masks, strict=True):
            bgra[..., component] = (words[..., 0] & np.uint32(mask)) * np.float32(255 / max(mask, 1)) + 0.5
        return bgra.reshape(*rows.shape[:2], -1)

    return Storage(FORMATS[D3DFMT_A8R8G8B8 if masks[3] else D3DFMT_X8R8G8B8], FORMATS[SAME_SIZE[bit_count]], repair)
