"""Conversion between any format and RGBA floats, a band at a time so that temporaries stay in the cache."""

from collections.abc import Iterator

import numpy as np

from d3d2gl.formats.arrays import Bytes, Floats
from d3d2gl.formats.compressed import decode_blocks, encode_blocks
from d3d2gl.formats.plain import decode_plain, encode_plain
from d3d2gl.formats.table import Kind, PixelFormat
from d3d2gl.formats.yuv import decode_yuv, encode_yuv

_BAND_TEXELS = 1 << 15
_WHITE_PALETTE = np.full((256, 4), 0xFF, np.uint8)


def _bands(format: PixelFormat, width: int, height: int) -> Iterator[tuple[slice, slice]]:
    """Matching slices of the rows of blocks and of the rows of texels."""
    tall = format.block_height
    step = max(_BAND_TEXELS // (width * tall), 1)
    for row in range(0, format.row_count(height), step):
        yield slice(row, row + step), slice(row * tall, (row + step) * tall)


def decode(format: PixelFormat, rows: Bytes, width: int, height: int, palette: Bytes | None = None) -> Floats:
    """The [height, width, RGBA] floats that a sampler returns for these rows, which may be as wide as the pitch.

    ``palette`` is 256 RGBA entries; without one, every entry is opaque white.
    """
    rgba = np.zeros((height, width, 4), np.float32)
    if format.kind is Kind.NULL or not rgba.size:
        return rgba
    rows = rows[: format.row_count(height), : None if format.is_planar else format.row_bytes(width)]
    if format.kind is Kind.YUV:
        decode_yuv(format, rows, rgba)
        return rgba
    with np.errstate(invalid="ignore"):  # Float texels may be signalling NaNs.
        for blocks, texels in _bands(format, width, height):
            if format.kind is Kind.COMPRESSED:
                decode_blocks(format, rows[blocks], rgba[texels])
            else:
                decode_plain(format, rows[blocks], _WHITE_PALETTE if palette is None else palette, rgba[texels])
    return rgba


def encode(format: PixelFormat, rgba: Floats, palette: Bytes | None = None) -> Bytes:
    """The rows, with no padding, that come nearest to these [height, width, RGBA] floats."""
    height, width = rgba.shape[:2]
    rows = np.zeros((format.row_count(height), format.row_bytes(width)), np.uint8)
    if format.kind is Kind.NULL or not rgba.size:
        return rows
    with np.errstate(over="ignore", invalid="ignore"):  # What a half float cannot hold becomes infinite.
        if format.kind is Kind.YUV:
            encode_yuv(format, rgba, rows)
            return rows
        for blocks, texels in _bands(format, width, height):
            if format.kind is Kind.COMPRESSED:
                encode_blocks(format, rgba[texels], rows[blocks])
            else:
                encode_plain(format, rgba[texels], _WHITE_PALETTE if palette is None else palette, rows[blocks])
    return rows
