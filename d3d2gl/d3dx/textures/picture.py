"""``Picture``: the texels of one surface or volume, in ordinary memory and in their own format."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.bounds import Box, Size
from d3d2gl.api.names import D3DFMT_A16B16G16R16, D3DFMT_A32B32G32R32F, D3DFMT_DXT2, D3DFMT_DXT4
from d3d2gl.formats import FORMATS, PixelFormat, decode, encode
from d3d2gl.formats.arrays import Bytes, Floats

FLOAT_RGBA, WIDE_RGBA = FORMATS[D3DFMT_A32B32G32R32F], FORMATS[D3DFMT_A16B16G16R16]
PREMULTIPLIED = (D3DFMT_DXT2, D3DFMT_DXT4)


def whole_blocks(box: Box, format: PixelFormat, size: Size) -> Box:
    """The smallest box around this one that cuts no block of a picture of this format and size."""
    if format.is_planar:
        return Box.whole(size)
    wide, tall = format.block_width, format.block_height
    return box._replace(
        left=box.left - box.left % wide,
        top=box.top - box.top % tall,
        right=min(box.right + -box.right % wide, size.width),
        bottom=min(box.bottom + -box.bottom % tall, size.height),
    )


@dataclass(frozen=True, eq=False)
class Picture:
    format: PixelFormat
    size: Size
    rows: Bytes
    """[slice, row of blocks, byte], with no padding at the end of a row."""
    palette: Bytes | None = None

    @classmethod
    def from_texels(cls, format: PixelFormat, texels: NDArray[Any], palette: Bytes | None = None) -> "Picture":
        """From a [z, y, x, ...] array whose texels are already laid out as the format's are."""
        depth, height, width = texels.shape[:3]
        rows = np.ascontiguousarray(texels).reshape(depth, height, -1).view(np.uint8)
        return cls(format, Size(width, height, depth), rows, palette)

    @classmethod
    def from_floats(cls, rgba: Floats) -> "Picture":
        return cls.from_texels(FLOAT_RGBA, rgba.astype("<f4", copy=False))

    def _decode(self, rows: Bytes, height: int) -> Floats:
        rgba = decode(self.format, rows, self.size.width, height, self.palette)
        if self.format.code in PREMULTIPLIED:
            np.divide(rgba[..., :3], rgba[..., 3:], out=rgba[..., :3], where=rgba[..., 3:] > 0)
        return rgba

    def floats(self) -> Floats:
        """[z, y, x, RGBA], never premultiplied."""
        return np.stack([self._decode(rows, self.size.height) for rows in self.rows])

    def unblocked(self, box: Box) -> "Picture":
        """Any part of a picture whose texels share their bytes, in a format where they do not."""
        return Picture(WIDE_RGBA, box.size, np.stack([encode(WIDE_RGBA, rgba) for rgba in self.floats()[box.slices]]))

    def float_rows(self, z: int, wanted: NDArray[np.intp]) -> Floats:
        """[y, x, RGBA] for these rows of one slice. Only the blocks that hold them are decoded."""
        tall = self.format.block_height
        if tall == 1:
            return self._decode(self.rows[z, wanted], len(wanted))
        blocks, places = np.unique(wanted // tall, return_inverse=True)
        rgba: Floats = self._decode(self.rows[z, blocks], len(blocks) * tall)[places * tall + wanted % tall]
        return rgba

    def crop(self, box: Box) -> "Picture":
        """Keeps the format unless the box cuts through blocks."""
        if box == Box.whole(self.size):
            return self
        format, outer = self.format, whole_blocks(box, self.format, self.size)
        if outer != box:
            return self.crop(outer).unblocked(box.inside(outer))
        rows = self.rows[
            box.front : box.back,
            format.row_count(box.top) : format.row_count(box.bottom),
            format.row_bytes(box.left) : format.row_bytes(box.right),
        ]
        return replace(self, size=box.size, rows=rows)


def strided_rows(memory: memoryview, format: PixelFormat, size: Size, row_pitch: int, slice_pitch: int) -> Bytes:
    """A [slice, row, byte] view of pitched memory. Planar rows keep their padding: it positions the chroma."""
    shape = size.depth, format.row_count(size.height), row_pitch if format.is_planar else format.row_bytes(size.width)
    return np.ndarray(shape, np.uint8, memory, strides=(slice_pitch, row_pitch, 1))


def repitch(format: PixelFormat, height: int, rows: Bytes, into: Bytes) -> None:
    """Copies between [slice, row, byte] arrays of which either may have padded rows."""
    width = min(rows.shape[2], into.shape[2])
    into[..., :width] = rows[..., :width]
    if format.name == "YV12":  # Each row of its chroma planes is half a pitch long.
        halves = 2 * (rows.shape[1] - height)
        into[0, height:].reshape(halves, -1)[:, : width // 2] = rows[0, height:].reshape(halves, -1)[:, : width // 2]


def copy_picture(format: PixelFormat, size: Size, rows: Bytes, palette: Bytes | None) -> Picture:
    """A picture that owns a copy of these pitched rows."""
    tight = np.empty((*rows.shape[:2], format.row_bytes(size.width)), np.uint8)
    repitch(format, size.height, rows, tight)
    return Picture(format, size, tight, palette)
