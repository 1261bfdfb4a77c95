"""One level or face of a texture, as it lies in ordinary memory."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.bounds import Box, Size
from d3d2gl.backend.regions import Regions
from d3d2gl.formats import PixelFormat
from d3d2gl.formats.yuv import planes


class Texels:
    def __init__(self, pixel_format: PixelFormat, size: tuple[int, int, int], face: int, level: int) -> None:
        self.format, self.face, self.level = pixel_format, face, level
        self.whole = Box.whole(Size(*size).at_level(level))
        self.width, self.height, self.depth = self.whole.size
        self.pitch = pixel_format.pitch(self.width)
        self.slice_pitch = self.pitch * pixel_format.row_count(self.height)
        #: The pitches that a lock gives.
        self.lock_pitches = self.pitch, self.slice_pitch
        if pixel_format.hides_blocks:
            self.lock_pitches = (self.width + 3) & ~3, ((self.width + 3) & ~3) * self.height
        #: Where memory is newer than OpenGL's copy.
        self.stale = Regions()
        #: Whether OpenGL's copy is newer than memory.
        self.drawn_to = False
        #: Names this image in its present storage in OpenGL. It is 0 while there is none.
        self.serial = 0

    @cached_property
    def _bytes(self) -> memoryview:
        """Most render targets never need them."""
        return np.zeros(self.depth * max(self.slice_pitch, self.lock_pitches[1]), np.uint8).data

    @cached_property
    def memory(self) -> NDArray[np.uint8]:
        """Slices of rows of bytes."""
        return np.ndarray((self.depth, self.slice_pitch // self.pitch, self.pitch), np.uint8, self._bytes)

    def in_blocks(self, box: Box) -> Box:
        """The smallest box around this one that does not cut through a block."""
        width, height = (2, 2) if self.format.is_planar else (self.format.block_width, self.format.block_height)
        if width == height == 1:
            return box
        grown = box._replace(
            left=box.left - box.left % width,
            top=box.top - box.top % height,
            right=box.right + -box.right % width,
            bottom=box.bottom + -box.bottom % height,
        )
        return grown.intersection(self.whole)

    def rows(self, box: Box) -> NDArray[np.uint8]:
        """The bytes of a box of whole blocks, as a view. Planes cannot be cut, and come whole."""
        pixel_format = self.format
        if pixel_format.is_planar:
            return self.memory
        rows = slice(box.top // pixel_format.block_height, pixel_format.row_count(box.bottom))
        columns = slice(pixel_format.row_bytes(box.left), pixel_format.row_bytes(box.right))
        return self.memory[box.front : box.back, rows, columns]

    def cuts_blocks(self, box: Box) -> bool:
        """Planes cannot be cut at all."""
        return box != (self.whole if self.format.is_planar else self.in_blocks(box))

    def store(self, box: Box, rows: NDArray[np.uint8]) -> None:
        """Takes rows with no padding."""
        if not self.format.is_planar:
            self.rows(box)[0, :, : rows.shape[1]] = rows
            return
        held, given = (planes(self.format, each, self.height) for each in (self.memory[0], rows))
        for target, source in zip(held, given, strict=True):
            target[:, : source.shape[1]] = source

    def bytes_from(self, box: Box) -> memoryview:
        """What a lock gives: everything from the box's first byte to the end of its last row."""
        pixel_format, (pitch, slice_pitch), (left, top, _, bottom, front, back) = self.format, self.lock_pitches, box
        if pixel_format.hides_blocks:
            return self._bytes[front * slice_pitch + top * pitch + left :]
        column = left if pixel_format.is_planar else pixel_format.row_bytes(left)
        start = front * slice_pitch + top // pixel_format.block_height * pitch + column
        return self._bytes[start : (back - 1) * slice_pitch + pixel_format.row_count(bottom) * pitch]
