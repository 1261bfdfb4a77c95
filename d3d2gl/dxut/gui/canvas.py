"""Draws a whole dialog with one call.

Each shape and each glyph is copied once, in greys, into an atlas. It then takes one tinted quad, wherever it goes and
whatever its colour. What was in the last frame too keeps its vertices.
"""

import functools
import struct
from typing import NamedTuple

import numpy as np

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.gui import shapes
from d3d2gl.dxut.gui.fonts import DXUTFontNode
from d3d2gl.dxut.plain_states import set_plain_states
from d3d2gl.dxut.rectangles import Rect

_FVF, _STRIDE = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1, 28
_pack = struct.Struct("4fI2f" * 4).pack
_FIRST_ATLAS_SIDE = 512


class Crop(NamedTuple):
    """A part of one of the application's picture files."""

    path: str
    rect: Rect


#: A shape's name, a crop, or a text with its font and format and whether it has a shadow.
Picture = str | Crop | tuple[str, DXUTFontNode, int, bool]
#: With one colour, or with those of the top left, top right, bottom left and bottom right corners.
Quad = tuple[Picture, Rect, int | tuple[int, ...]]
#: A shape, a crop, or a glyph (its font's texture, its corner there, whether it has a shadow); then width and height.
Stamp = tuple[str | Crop | tuple[IDirect3DTexture9, int, int, bool], int, int]
Sides = tuple[float, float, float, float]


class AtlasFull(Exception):
    """Its argument is the longer side of the stamp that has found no place."""


class Atlas(dict[Stamp, Sides]):
    """Each stamp's texture coordinates. A new one is painted on a shelf, beside the last, and never taken off."""

    def __init__(self, device: IDirect3DDevice9, side: int) -> None:
        self.side, self._x, self._y, self.bottom = side, 0, 0, 0
        self.texture = device.CreateTexture(side, side, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)

    def __missing__(self, stamp: Stamp) -> Sides:
        picture, width, height = stamp
        if self._x + width > self.side:
            self._x, self._y = 0, self.bottom
        place = Rect(0, 0, width, height).moved(self._x, self._y)
        if max(place) > self.side:
            raise AtlasFull(max(width, height))
        surface = self.texture.GetSurfaceLevel(0)
        try:
            _paint(surface, RECT(*place), stamp)
        finally:
            surface.Release()
        self._x, self.bottom = place.right, max(self.bottom, place.bottom)
        # Both ends of a flat quad take its texel's centre, so that no rounding reaches a neighbour.
        sides = (place.left + 0.5, place.top + 0.5) * 2 if picture == shapes.FLAT else place
        left, top, right, bottom = (side / self.side for side in sides)
        return self.setdefault(stamp, (left, top, right, bottom))


def _paint(surface: IDirect3DSurface9, place: RECT, stamp: Stamp) -> None:
    picture, width, height = stamp
    if isinstance(picture, Crop):
        D3DXLoadSurfaceFromFile(surface, None, place, picture.path, picture.rect, D3DX_FILTER_LINEAR, 0)
        return
    texels = (
        shapes.texels(picture, width, height) if isinstance(picture, str) else shapes.glyph(*picture, width, height)
    )
    source = texels, D3DFMT_A8R8G8B8, 4 * width, None, (0, 0, width, height)
    D3DXLoadSurfaceFromMemory(surface, None, place, *source, D3DX_FILTER_NONE, 0)


def _corners(x: float, y: float, width: int, height: int, texels: Sides, colours: tuple[int, ...]) -> bytes:
    right, bottom, (u, v, u1, v1), (a, b, c, d) = x + width, y + height, texels, colours
    return _pack(
        x, y, 0, 1, a, u, v, right, y, 0, 1, b, u1, v, x, bottom, 0, 1, c, u, v1, right, bottom, 0, 1, d, u1, v1
    )


@functools.lru_cache(64)
def _indices(corners: int) -> bytes:
    return np.add.outer(range(0, corners, 4), (0, 1, 2, 2, 1, 3)).astype(np.uint32).tobytes()


class Pen:
    """A sprite for a font to draw with, which only makes the vertices."""

    def __init__(self, atlas: Atlas, has_shadow: bool, colours: tuple[int, ...]) -> None:
        self._atlas, self._has_shadow, self._colours, self.vertices = atlas, has_shadow, colours, bytearray()

    def Draw(self, page: IDirect3DTexture9, rect: RECT, centre: None, place: D3DXVECTOR3, colour: int) -> None:
        width, height = rect.right - (left := rect.left), rect.bottom - (top := rect.top)
        texels = self._atlas[(page, left, top, self._has_shadow), width, height]
        self.vertices += _corners(place.x - 0.5, place.y - 0.5, width, height, texels, self._colours)


def _record_states(device: IDirect3DDevice9) -> IDirect3DStateBlock9:
    device.BeginStateBlock()
    set_plain_states(device, _FVF, D3DTOP_MODULATE)
    device.SetIndices(None)
    for state in D3DRS_ZENABLE, D3DRS_SCISSORTESTENABLE:
        device.SetRenderState(state, False)
    for state in D3DSAMP_MINFILTER, D3DSAMP_MAGFILTER:
        device.SetSamplerState(0, state, D3DTEXF_POINT)
    device.SetSamplerState(0, D3DSAMP_SRGBTEXTURE, False)
    return device.EndStateBlock()


class Canvas:
    def __init__(self, device: IDirect3DDevice9) -> None:
        self._device, self._origin = device, (0, 0)
        self._our_states, self._their_states = _record_states(device), _record_states(device)
        self._atlas = Atlas(device, _FIRST_ATLAS_SIDE)
        self._quads: list[Quad] = []
        self._known: dict[Quad, bytes] = {}
        self._vertices = b""

    def Release(self) -> int:
        return self._atlas.texture.Release() + self._our_states.Release() + self._their_states.Release()

    def draw(self, quads: list[Quad], origin: tuple[int, int]) -> None:
        if origin != self._origin:
            self._origin, self._quads, self._known, self._vertices = origin, [], {}, b""
        if quads != self._quads:
            try:
                self._update(quads)
            except AtlasFull:
                self._start_again(quads)
        if count := len(self._vertices) // _STRIDE:
            self._their_states.Capture()
            try:
                self._our_states.Apply()
                self._device.SetTexture(0, self._atlas.texture)
                data = _indices(count), D3DFMT_INDEX32, self._vertices, _STRIDE
                self._device.DrawIndexedPrimitiveUP(D3DPT_TRIANGLELIST, 0, count, count // 2, *data)
            finally:
                self._their_states.Apply()

    def _update(self, quads: list[Quad]) -> None:
        parts = [self._known.get(quad) or self._vertices_of(*quad) for quad in quads]
        self._quads, self._known, self._vertices = quads, dict(zip(quads, parts, strict=True)), b"".join(parts)

    def _start_again(self, quads: list[Quad]) -> None:
        """With only what is in use, in an atlas that keeps half of itself free if it can."""
        side, largest = _FIRST_ATLAS_SIDE, self._device.GetDeviceCaps().MaxTextureWidth
        while side <= largest:
            former, self._atlas = self._atlas, Atlas(self._device, side)
            former.texture.Release()
            self._quads, self._known, self._vertices = [], {}, b""
            try:
                self._update(quads)
                if side == largest or 2 * self._atlas.bottom <= side:
                    return
            except AtlasFull as full:
                side = max(side, 1 << full.args[0].bit_length() - 1)
            side *= 2
        raise D3DError(E_OUTOFMEMORY, f"OnRender: the controls do not fit into {largest}x{largest} pixels")

    def _vertices_of(self, picture: Picture, rect: Rect, colour: int | tuple[int, ...]) -> bytes:
        rect, size = rect.moved(*self._origin), (rect.width, rect.height)
        colours = colour if isinstance(colour, tuple) else (colour & 0xFFFFFFFF,) * 4
        if not isinstance(picture, str | Crop):
            text, font, flags, has_shadow = picture
            font.pFont9.DrawText(pen := Pen(self._atlas, has_shadow, colours), text, -1, RECT(*rect), flags, 0)
            return bytes(pen.vertices)
        if min(size) <= 0:
            return b""
        texels = self._atlas[(picture, 1, 1) if picture == shapes.FLAT else (picture, *size)]
        return _corners(rect.left - 0.5, rect.top - 0.5, *size, texels, colours)
