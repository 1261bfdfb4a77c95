"""Draws a whole dialog with one call.

Each shape and each text is painted once, in greys with premultiplied alpha, into an atlas. It then takes one tinted
quad, wherever it goes and whatever its colour. A frame with the same quads as the last one uses the same vertices.
"""

import struct
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.gui import shapes
from d3d2gl.dxut.gui.fonts import DXUTFontNode
from d3d2gl.dxut.helpers import SAFE_RELEASE
from d3d2gl.dxut.plain_states import set_plain_states
from d3d2gl.dxut.rectangles import Rect

_FVF = D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1
_VERTEX = struct.Struct("4fI2f")
_FIRST_ATLAS_SIDE = 512


class Crop(NamedTuple):
    """A part of one of the application's picture files."""

    path: str
    rect: Rect


#: A shape's name, a crop, or a text with its font and format and whether it has a shadow.
Picture = str | Crop | tuple[str, DXUTFontNode, int, bool]
#: With one colour, or with those of the top left, top right, bottom left and bottom right corners.
Quad = tuple[Picture, Rect, int | tuple[int, ...]]
#: A picture at one size.
Stamp = tuple[Picture, int, int]


def _stamp(quad: Quad) -> Stamp:
    picture, rect, _ = quad
    return (picture, 1, 1) if picture == shapes.FLAT else (picture, rect.width, rect.height)


def _inked(picture: Picture, width: int, height: int) -> Rect:
    """The part of a stamp that needs a place in the atlas."""
    whole = Rect(0, 0, width, height)
    if isinstance(picture, str | Crop):
        return whole
    text, font, flags, has_shadow = picture
    overhang = abs(font.nHeight) // 8 + 1
    ink = font.bounds(text, whole, flags).inset(-overhang, -overhang // 2)
    if not flags & DT_NOCLIP:
        ink = Rect(max(ink.left, 0), max(ink.top, 0), min(ink.right, width), min(ink.bottom, height))
    return ink._replace(right=ink.right + has_shadow, bottom=ink.bottom + has_shadow)


def _premultiplied(colour: int) -> int:
    alpha, *channels = (colour & 0xFFFFFFFF).to_bytes(4)
    return colour & 0xFFFFFFFF if alpha == 255 else int.from_bytes([alpha, *(c * alpha // 255 for c in channels)])


class Brushes:
    """What the dialogs of one device share."""

    def __init__(self, device: IDirect3DDevice9) -> None:
        self.device, self.sprite = device, D3DXCreateSprite(device)
        self.our_states, self.their_states = self._record_states(), self._record_states()

    def _record_states(self) -> IDirect3DStateBlock9:
        self.device.BeginStateBlock()
        set_plain_states(self.device, _FVF, D3DTOP_MODULATE)
        for state in D3DRS_SRCBLEND, D3DRS_SRCBLENDALPHA:
            self.device.SetRenderState(state, D3DBLEND_ONE)
        self.device.SetRenderState(D3DRS_DESTBLENDALPHA, D3DBLEND_INVSRCALPHA)
        self.device.SetRenderState(D3DRS_BLENDOPALPHA, D3DBLENDOP_ADD)
        for state in D3DRS_ZENABLE, D3DRS_SCISSORTESTENABLE:
            self.device.SetRenderState(state, False)
        for state in D3DSAMP_MINFILTER, D3DSAMP_MAGFILTER:
            self.device.SetSamplerState(0, state, D3DTEXF_POINT)
        self.device.SetSamplerState(0, D3DSAMP_SRGBTEXTURE, False)
        return self.device.EndStateBlock()

    def Release(self) -> int:
        return self.sprite.Release() + self.our_states.Release() + self.their_states.Release()

    @contextmanager
    def writing_on(self, surface: IDirect3DSurface9) -> Iterator[None]:
        device = self.device
        with ExitStack() as undo:
            undo.callback(device.SetScissorRect, device.GetScissorRect())
            undo.callback(device.SetViewport, device.GetViewport())
            with suppress(D3DError):  # There is none.
                undo.callback((depth := device.GetDepthStencilSurface()).Release)
                undo.callback(device.SetDepthStencilSurface, depth)
                device.SetDepthStencilSurface(None)
            for index in reversed(range(D3D_MAX_SIMULTANEOUS_RENDERTARGETS)):
                with suppress(D3DError):
                    undo.callback((target := device.GetRenderTarget(index)).Release)
                    undo.callback(device.SetRenderTarget, index, target)
                    device.SetRenderTarget(index, None if index else surface)
            self.sprite.Begin(D3DXSPRITE_ALPHABLEND)
            undo.callback(self.sprite.End)
            device.SetRenderState(D3DRS_SEPARATEALPHABLENDENABLE, True)
            yield

    def paint(self, stamp: Stamp, x: int, y: int) -> None:
        picture, width, height = stamp
        if not isinstance(picture, str | Crop):
            text, font, flags, has_shadow = picture
            rect = Rect(x, y, x + width, y + height)
            if has_shadow:
                font.pFont9.DrawText(self.sprite, text, -1, RECT(*rect.moved(1, 1)), flags, 0xFF000000)
            font.pFont9.DrawText(self.sprite, text, -1, RECT(*rect), flags, 0xFFFFFFFF)
            return
        with ExitStack() as undo:
            texture = self.device.CreateTexture(width, height, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
            undo.callback(texture.Release)
            undo.callback((surface := texture.GetSurfaceLevel(0)).Release)
            if isinstance(picture, Crop):
                D3DXLoadSurfaceFromFile(surface, None, None, picture.path, RECT(*picture.rect), D3DX_FILTER_LINEAR, 0)
            else:
                source = shapes.texels(picture, width, height), D3DFMT_A8R8G8B8, 4 * width, None, (0, 0, width, height)
                D3DXLoadSurfaceFromMemory(surface, None, None, *source, D3DX_FILTER_NONE, 0)
            self.sprite.Draw(texture, None, None, (x, y, 0), 0xFFFFFFFF)


class Atlas:
    """Stamps are put on shelves, from left to right, and never taken off."""

    def __init__(self, side: int) -> None:
        self.side = side
        #: The inked part of each stamp, and where it is in the texture.
        self.places: dict[Stamp, tuple[Rect, Rect]] = {}
        self.texture: IDirect3DTexture9 | None = None
        self._x = self._y = self.bottom = 0

    def reserve(self, stamps: list[Stamp]) -> bool:
        """Whether they fit."""
        for stamp, ink in sorted(((stamp, _inked(*stamp)) for stamp in stamps), key=lambda pair: pair[1].height):
            width, height = max(ink.width, 0), max(ink.height, 0)
            if self._x + width > self.side:
                self._x, self._y = 0, self.bottom
            self.places[stamp] = ink, Rect(self._x, self._y, self._x + width, self._y + height)
            self._x, self.bottom = self._x + width, max(self.bottom, self._y + height)
            if max(self._x, self.bottom) > self.side:
                return False
        return True

    def paint(self, brushes: Brushes, stamps: list[Stamp]) -> None:
        device, is_new = brushes.device, not self.texture
        self.texture = self.texture or device.CreateTexture(
            self.side, self.side, 1, D3DUSAGE_RENDERTARGET, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT
        )
        surface = self.texture.GetSurfaceLevel(0)
        with ExitStack() as undo:
            undo.callback(surface.Release)
            if is_new:
                device.ColorFill(surface, None, 0)
            undo.enter_context(brushes.writing_on(surface))
            for stamp in stamps:
                ink, place = self.places[stamp]
                if place.width and place.height:
                    brushes.paint(stamp, place.left - ink.left, place.top - ink.top)


class Canvas:
    def __init__(self) -> None:
        self._atlas = Atlas(_FIRST_ATLAS_SIDE)
        self._origin = 0, 0
        self._quads: list[Quad] = []
        self._triangles: dict[Quad, bytes] = {}
        self._vertices = b""

    def clear(self, side: int = _FIRST_ATLAS_SIDE) -> None:
        SAFE_RELEASE(self._atlas.texture)
        self._atlas, self._quads, self._triangles, self._vertices = Atlas(side), [], {}, b""

    def draw(self, brushes: Brushes, quads: list[Quad], origin: tuple[int, int]) -> None:
        brushes.their_states.Capture()
        try:
            brushes.our_states.Apply()
            if quads != self._quads or origin != self._origin:
                self._update(brushes, quads, origin)
            if self._vertices:
                count = len(self._vertices) // _VERTEX.size // 3
                brushes.device.SetTexture(0, self._atlas.texture)
                brushes.device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, count, self._vertices, _VERTEX.size)
        except BaseException:
            self.clear()  # The atlas may have places that were never painted.
            raise
        finally:
            brushes.their_states.Apply()

    def _update(self, brushes: Brushes, quads: list[Quad], origin: tuple[int, int]) -> None:
        if origin != self._origin:
            self._origin, self._triangles = origin, {}
        stamps = dict.fromkeys(_stamp(quad) for quad in quads if quad not in self._triangles)
        if missing := [stamp for stamp in stamps if stamp not in self._atlas.places]:
            if not self._atlas.reserve(missing):
                missing = [*dict.fromkeys(map(_stamp, quads))]
                self._start_again(missing, brushes.device.GetDeviceCaps().MaxTextureWidth)
            self._atlas.paint(brushes, missing)
        known, self._quads = self._triangles, quads
        self._triangles = {quad: known.get(quad) or self._pair_of_triangles(quad) for quad in quads}
        self._vertices = b"".join(map(self._triangles.__getitem__, quads))

    def _start_again(self, stamps: list[Stamp], largest: int) -> None:
        """With only what is in use, in an atlas that keeps half of itself free if it can."""
        self.clear()
        while not self._atlas.reserve(stamps) or largest > self._atlas.side < 2 * self._atlas.bottom:
            if self._atlas.side >= largest:
                raise D3DError(E_OUTOFMEMORY, f"OnRender: the controls do not fit into {largest}x{largest} pixels")
            self.clear(2 * self._atlas.side)

    def _pair_of_triangles(self, quad: Quad) -> bytes:
        (picture, rect, colour), (ink, place), side = quad, self._atlas.places[_stamp(quad)], self._atlas.side
        if picture == shapes.FLAT:
            ink = Rect(0, 0, rect.width, rect.height)
        if ink.width <= 0 or ink.height <= 0:
            return b""
        left, top = self._origin[0] + rect.left - 0.5, self._origin[1] + rect.top - 0.5
        # Both ends of a flat quad take its texel's centre, so that no rounding reaches a neighbour.
        u0, v0, u1, v1 = (place.left + 0.5, place.top + 0.5) * 2 if picture == shapes.FLAT else place
        corners = [
            (x, y, u, v) for y, v in ((ink.top, v0), (ink.bottom, v1)) for x, u in ((ink.left, u0), (ink.right, u1))
        ]
        a, b, c, d = (
            _VERTEX.pack(left + x, top + y, 0, 1, _premultiplied(tint), u / side, v / side)
            for (x, y, u, v), tint in zip(corners, colour if isinstance(colour, tuple) else [colour] * 4, strict=True)
        )
        return a + b + c + c + b + d
