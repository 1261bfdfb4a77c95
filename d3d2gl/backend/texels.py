"""One level or face of a texture, as it lies in ordinary memory."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from d3d2gl.backend.objects import Handle
from d3d2gl.formats import PixelFormat


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int
    front: int = 0
    back: int = 1

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def is_empty(self) -> bool:
        return self.left >= self.right or self.top >= self.bottom or self.front >= self.back

    def union(self, other: "Box") -> "Box":
        return Box(*(pick(a, b) for pick, a, b in zip((min, min, max, max, min, max), self, other, strict=True)))

    def intersection(self, other: "Box") -> "Box":
        left, top, right, bottom, front, back = other
        return Box(
            max(self.left, left), max(self.top, top), min(self.right, right), min(self.bottom, bottom),
            max(self.front, front), min(self.back, back),
        )  # fmt: skip

    def reduced(self, levels: int) -> "Box":
        """What it touches, this many mip levels down."""
        starts = True, True, False, False, True, False
        return Box(*(edge >> levels if start else -(-edge >> levels) for edge, start in zip(self, starts, strict=True)))

    def fitted(self, whole: "Box") -> "Box":
        """Cut to an image, but never to nothing: an odd size loses its last texel in the next level."""
        cut = self.intersection(whole)
        return cut._replace(
            left=min(cut.left, cut.right - 1), top=min(cut.top, cut.bottom - 1), front=min(cut.front, cut.back - 1)
        )


class Texels:
    def __init__(self, pixel_format: PixelFormat, size: tuple[int, int, int], face: int, level: int) -> None:
        self.format, self.face, self.level = pixel_format, face, level
        self.width, self.height, self.depth = (max(side >> level, 1) for side in size)
        self.whole = Box(0, 0, self.width, self.height, 0, self.depth)
        self.pitch = pixel_format.pitch(self.width)
        self.slice_pitch = self.pitch * pixel_format.row_count(self.height)
        #: Where memory is newer than OpenGL's copy.
        self.stale: Box | None = None
        #: Whether OpenGL's copy is newer than memory.
        self.drawn_to = False
        self.framebuffer: Handle | None = None
        self._memory: NDArray[np.uint8] | None = None

    @property
    def memory(self) -> NDArray[np.uint8]:
        """Slices of rows of bytes. Most render targets never need it."""
        if self._memory is None:
            self._memory = np.zeros((self.depth, self.slice_pitch // self.pitch, self.pitch), np.uint8)
        return self._memory

    def in_blocks(self, box: Box) -> Box:
        """The smallest box around this one that does not cut through a block."""
        if self.format.is_planar:
            return self.whole
        width, height = self.format.block_width, self.format.block_height
        grown = box._replace(
            left=box.left - box.left % width,
            top=box.top - box.top % height,
            right=box.right + -box.right % width,
            bottom=box.bottom + -box.bottom % height,
        )
        return grown.intersection(self.whole)

    def rows(self, box: Box) -> NDArray[np.uint8]:
        """The bytes of a box of whole blocks, as a view."""
        pixel_format = self.format
        if pixel_format.is_planar:
            return self.memory
        rows = slice(box.top // pixel_format.block_height, pixel_format.row_count(box.bottom))
        columns = slice(pixel_format.row_bytes(box.left), pixel_format.row_bytes(box.right))
        return self.memory[box.front : box.back, rows, columns]

    def store(self, box: Box, rows: NDArray[np.uint8]) -> None:
        self.rows(box)[0, :, : rows.shape[1]] = rows

    def bytes_from(self, box: Box) -> memoryview:
        """What a lock gives: everything from the box's first byte to the end of its last row."""
        pixel_format = self.format
        first_row, last_row = box.top // pixel_format.block_height, pixel_format.row_count(box.bottom)
        column = box.left if pixel_format.is_planar else pixel_format.row_bytes(box.left)
        start = box.front * self.slice_pitch + first_row * self.pitch + column
        return self.memory.reshape(-1).data[start : (box.back - 1) * self.slice_pitch + last_row * self.pitch]
