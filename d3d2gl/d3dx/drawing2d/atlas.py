"""Packs glyphs into textures, a shelf at a time."""

from typing import NamedTuple

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.d3dx.interfaces import Interface
from d3d2gl.d3dx.textures.requirements import power_of_two
from d3d2gl.formats.arrays import Bytes

_CLEAR_WHITE = 0x00FFFFFF  # Filtering towards transparent black would darken the edges of scaled text.


class Bitmap(NamedTuple):
    """A glyph's coverage. Its corner is measured from the pen, at the top of the line."""

    coverage: Bytes
    left: int
    top: int
    advance: int


class Glyph(NamedTuple):
    page: Interface
    """None for a blank."""
    page_size: tuple[int, int]
    rect: tuple[int, int, int, int]
    left: int
    top: int
    advance: int


class Atlas:
    def __init__(self, device: Interface, line_height: int, has_mipmaps: bool) -> None:
        self._device, self._has_mipmaps = device, has_mipmaps
        self._usual_side = min(max(power_of_two(line_height * 12), 256), 2048)
        self._gap = 4 if has_mipmaps else 2
        self._pages: list[Interface] = []
        self._width = self._height = self._x = self._y = self._shelf_height = self.texels = 0

    def _add_page(self, least_width: int, least_height: int) -> None:
        width, height = (max(self._usual_side, power_of_two(least)) for least in (least_width, least_height))
        levels, usage = (0, D3DUSAGE_AUTOGENMIPMAP) if self._has_mipmaps else (1, 0)
        self._pages.append(self._device.CreateTexture(width, height, levels, usage, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED))
        self._width, self._height, self._x, self._y, self._shelf_height = width, height, 0, 0, 0
        self.texels += width * height
        self._store((0, 0, width, height), np.zeros((1, 1), np.uint8))

    def _store(self, rect: tuple[int, int, int, int], coverage: Bytes) -> None:
        lock = self._pages[-1].LockRect(0, RECT(*rect), 0)
        texels = np.ndarray((rect[3] - rect[1], rect[2] - rect[0]), "<u4", lock.pBits, strides=(lock.Pitch, 4))
        texels[...] = coverage.astype(np.uint32) << 24 | _CLEAR_WHITE
        self._pages[-1].UnlockRect(0)

    def add(self, bitmap: Bitmap) -> Glyph:
        if not bitmap.coverage.size:
            return Glyph(None, (0, 0), (0, 0, 0, 0), 0, 0, bitmap.advance)
        height, width = (side + self._gap for side in bitmap.coverage.shape)
        if self._x + width > self._width:
            self._x, self._y, self._shelf_height = 0, self._y + self._shelf_height, 0
        if width > self._width or self._y + height > self._height:
            self._add_page(width, height)
        x, y = self._x + 1, self._y + 1
        right, bottom = x + bitmap.coverage.shape[1], y + bitmap.coverage.shape[0]
        self._store((x, y, right, bottom), bitmap.coverage)
        self._x, self._shelf_height = self._x + width, max(self._shelf_height, height)
        # The glyph takes a clear texel on each side with it, so that its edges fade when it is scaled or turned.
        size, rect = (self._width, self._height), (x - 1, y - 1, right + 1, bottom + 1)
        return Glyph(self._pages[-1], size, rect, bitmap.left - 1, bitmap.top - 1, bitmap.advance)

    def clear(self) -> None:
        while self._pages:
            self._pages.pop().Release()
        self._width = self.texels = 0
