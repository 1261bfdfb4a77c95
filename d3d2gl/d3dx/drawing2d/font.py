"""``ID3DXFont``: text drawn as sprites from a glyph atlas."""

import ctypes
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

from d3d2gl import IDirect3DDevice9, IDirect3DTexture9
from d3d2gl.api import arguments
from d3d2gl.api.aliases import FileName, Null, Struct, Text
from d3d2gl.api.errors import failure, invalid_call, wrong_type
from d3d2gl.api.names import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.drawing2d import quads
from d3d2gl.d3dx.drawing2d.atlas import Atlas, Glyph
from d3d2gl.d3dx.drawing2d.device_state import DeviceUser
from d3d2gl.d3dx.drawing2d.names import *
from d3d2gl.d3dx.drawing2d.sprite import ID3DXSprite
from d3d2gl.d3dx.files import file_name, find_file
from d3d2gl.d3dx.interfaces import Interface
from d3d2gl.d3dx.maths import D3DXVECTOR3
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.formats.arrays import Floats
from d3d2gl.observer import tolerate

MAX_FONT_SIZE = 1024
_MOST_ATLAS_TEXELS = 1 << 25
_MOST_REMEMBERED_GLYPHS = 1 << 16
_MOST_PRELOADED_AT_ONCE = 1024
_CODE_PAGES = {
    SHIFTJIS_CHARSET: "cp932", GB2312_CHARSET: "cp936", HANGEUL_CHARSET: "cp949", CHINESEBIG5_CHARSET: "cp950",
    EASTEUROPE_CHARSET: "cp1250", RUSSIAN_CHARSET: "cp1251", GREEK_CHARSET: "cp1253", TURKISH_CHARSET: "cp1254",
    HEBREW_CHARSET: "cp1255", ARABIC_CHARSET: "cp1256", BALTIC_CHARSET: "cp1257", VIETNAMESE_CHARSET: "cp1258",
    THAI_CHARSET: "cp874", OEM_CHARSET: "cp437",
}  # fmt: skip


class OwnSprite(Protocol):
    """An application's own ``ID3DXSprite``, of which a font needs one method."""

    def Draw(
        self, texture: IDirect3DTexture9, rect: RECT, centre: None, place: D3DXVECTOR3, colour: int, /
    ) -> object: ...


#: A glyph, the part of its page that shows, and where that goes.
_Piece = tuple[Glyph, tuple[int, int, int, int], int, int]


@dataclass
class _Typeset:
    """A string that is ready to draw again, anywhere and in any colour."""

    bounds: tuple[int, int, int, int]
    pieces: list[_Piece]

    @cached_property
    def pages(self) -> list[tuple[Interface, Floats]]:
        pages: dict[Interface, list[bytes]] = {}
        for glyph, rect, x, y in self.pieces:
            pages.setdefault(glyph.page, []).append(quads.quad(rect, glyph.page_size, x, y, 0, 0))
        return [(page, quads.as_array(b"".join(sprites))) for page, sprites in pages.items()]


def _string(value: Any, count: int, charset: int, name: str) -> str:
    """A count of -1 reads up to the first NUL. Bytes are in the character set's code page."""
    if type(value) is not str:
        value = arguments.dereference(value)
        if isinstance(value, (ctypes.Array, ctypes.c_char_p, ctypes.c_wchar_p)):
            value = getattr(value, "value", value)  # Only arrays of characters have one.
    if value is None:
        raise invalid_call(f"{name} is None")
    if not isinstance(value, (str, bytes, bytearray)):
        raise wrong_type(name, "a str", value)
    value = value if count < 0 else value[:count]
    text = value if isinstance(value, str) else value.decode(_CODE_PAGES.get(charset, "cp1252"), "replace")
    return text.partition("\0")[0] if count < 0 else text


def _store_rect(pRect: Any, sides: tuple[int, int, int, int]) -> None:
    target = arguments.dereference(pRect)
    if isinstance(target, list):
        target[:] = sides
    elif isinstance(target, ctypes.Structure):
        arguments.fill(target, RECT(*sides), "pRect")


def _piece(glyph: Glyph, x: int, y: int, clip: tuple[int, int] | None) -> _Piece | None:
    """For a pen at (x, y). There is none if the glyph lies outside a rectangle of the size ``clip``."""
    x, y, (left, top, right, bottom) = x + glyph.left, y + glyph.top, glyph.rect
    if clip and (x < 0 or y < 0 or x + right - left > clip[0] or y + bottom - top > clip[1]):
        right, bottom = min(right, left + clip[0] - x), min(bottom, top + clip[1] - y)
        left, top, x, y = left + max(-x, 0), top + max(-y, 0), max(x, 0), max(y, 0)
    return (glyph, (left, top, right, bottom), x, y) if left < right and top < bottom else None


class ID3DXFont(DeviceUser):
    def __init__(self, pDevice: Interface, desc: D3DXFONT_DESC) -> None:
        from d3d2gl.d3dx.drawing2d.layout import Typesetter
        from d3d2gl.d3dx.drawing2d.rasteriser import Rasteriser

        desc.Width = abs(ctypes.c_int32(desc.Width).value)  # GDI takes it as signed, and drops the sign.
        if max(abs(desc.Height), desc.Width) > MAX_FONT_SIZE:
            raise invalid_call(f"Height is {desc.Height} and Width {desc.Width}; the limit is {MAX_FONT_SIZE} pixels")
        self._desc, self._rasteriser = desc, Rasteriser(desc)
        super().__init__(pDevice)
        height = self._rasteriser.height
        self._typesetter = Typesetter(lambda text: self._glyph(text).advance, height, self._rasteriser.average_width)
        self._atlas = Atlas(self._device, height, has_mipmaps=desc.MipLevels != 1)
        self._own_sprite = ID3DXSprite(self._device, is_private=True)
        self._glyphs: dict[str, Glyph] = {}
        self._remembered: dict[tuple[str, int, int, int], _Typeset] = {}
        self._remembered_glyphs = 0

    @explained
    def GetDesc(self) -> D3DXFONT_DESC:
        """Returns the description."""
        return D3DXFONT_DESC.from_buffer_copy(self._desc)

    @explained
    def GetTextMetrics(self) -> TEXTMETRIC:
        """Returns the metrics."""
        return self._rasteriser.metrics()

    def GetDC(self) -> None:
        raise failure(E_NOTIMPL, "there is no GDI here; measure text with DT_CALCRECT or GetTextMetrics")

    def _glyph(self, cluster: str) -> Glyph:
        if cluster not in self._glyphs:
            self._glyphs[cluster] = self._atlas.add(self._rasteriser.draw(cluster))
        return self._glyphs[cluster]

    @explained
    def GetGlyphData(self, Glyph: int) -> tuple[IDirect3DTexture9 | None, RECT, POINT]:
        """The texture (None for a blank), the glyph's place in it, and its offset from the pen.

        A glyph's number is its Unicode code point.
        """
        glyph = self._glyph(chr(min(arguments.dword(Glyph, "Glyph"), sys.maxunicode)))
        if glyph.page is not None:
            glyph.page.AddRef()
        return glyph.page, RECT(*glyph.rect), POINT(glyph.left, glyph.top)

    def PreloadCharacters(self, First: int, Last: int) -> int:
        """Stops early in a long range, or if the atlas is full: the rest are drawn when they are needed."""
        codes = range(arguments.dword(First, "First"), min(arguments.dword(Last, "Last"), 0xFFFF) + 1)
        for code in codes[:_MOST_PRELOADED_AT_ONCE]:
            if chr(code).isprintable() and self._atlas.texels < _MOST_ATLAS_TEXELS:
                self._glyph(chr(code))
        return D3D_OK

    def PreloadText(self, pString: Text, Count: int = -1) -> int:
        if count := arguments.integer(Count, "Count"):
            self._typeset(_string(pString, count, self._desc.CharSet, "pString"), 0, 0, DT_NOCLIP)
        return D3D_OK

    def _typeset(self, text: str, width: int, height: int, flags: int) -> _Typeset:
        key = text, width, height, flags & ~DT_CALCRECT
        if key not in self._remembered:
            if self._atlas.texels > _MOST_ATLAS_TEXELS:  # Sprites that are waiting hold their own references.
                self._atlas.clear()
                self._glyphs.clear()
            if not self._glyphs or self._remembered_glyphs > _MOST_REMEMBERED_GLYPHS:
                self._remembered, self._remembered_glyphs = {}, 0
            block = self._typesetter.lay_out(text, width, height, flags)
            clip = None if flags & DT_NOCLIP else (width, height)
            pieces = [_piece(self._glyphs[cluster], x, y, clip) for cluster, x, y in block.clusters]
            self._remembered[key] = _Typeset(block.bounds, [*filter(None, pieces)])
            self._remembered_glyphs += len(text) + 16
        return self._remembered[key]

    def DrawText(
        self,
        pSprite: ID3DXSprite | OwnSprite | None,
        pString: Text | Null,
        Count: int,
        pRect: Struct | Null,
        Format: int,
        Color: int,
    ) -> int:
        """Returns the distance from the top of the rectangle to the bottom of the text.

        ``pSprite`` may be any object with a sprite's ``Draw``, which is then called for each glyph.
        """
        sprite = None if pSprite is None else arguments.optional(pSprite)
        if not (sprite is None or hasattr(sprite, "Draw")):
            raise wrong_type("pSprite", "an ID3DXSprite or None", pSprite)
        if type(pString) is not str and arguments.dereference(pString) is None:
            tolerate("null-text", "DrawText: pString is NULL, so nothing is drawn")
            return 0
        text = _string(pString, arguments.integer(Count, "Count"), self._desc.CharSet, "pString")
        flags, colour = arguments.dword(Format, "Format"), arguments.dword(Color, "Color")
        if type(pRect) is not RECT and arguments.dereference(pRect) is None:
            rect, flags = RECT(), flags & ~(DT_CENTER | DT_RIGHT | DT_VCENTER | DT_BOTTOM) | DT_NOCLIP
        else:
            rect = arguments.structure(RECT, pRect, "pRect")
        x, y = rect.left, rect.top
        typeset = self._typeset(text, rect.right - x, rect.bottom - y, flags)
        left, top, right, bottom = typeset.bounds
        if flags & DT_CALCRECT:
            _store_rect(pRect, (x + left, y + top, x + right, y + bottom))
        elif not (sprite is None or isinstance(sprite, ID3DXSprite)):
            for glyph, part, across, down in typeset.pieces:
                sprite.Draw(glyph.page, RECT(*part), None, D3DXVECTOR3(x + across, y + down, 0), colour)
        elif sprite and not sprite.has_begun:
            tolerate("sprite-not-begun", "DrawText: pSprite has not begun, so nothing is drawn; call its Begin first")
        elif typeset.pieces:
            self._draw(sprite, typeset.pages, x, y, colour)
        return bottom if text else 0

    def _draw(
        self, given: ID3DXSprite | None, pages: list[tuple[Interface, Floats]], x: int, y: int, colour: int
    ) -> None:
        sprite = given or self._own_sprite
        if given is None:
            sprite.Begin(D3DXSPRITE_ALPHABLEND | D3DXSPRITE_DO_NOT_ADDREF_TEXTURE)
        try:
            for page, sprites in pages:
                sprite.draw_quads(page, sprites, x, y, colour)
        finally:
            if given is None:
                sprite.End()

    DrawTextA = DrawTextW = DrawText
    GetDescA = GetDescW = GetDesc
    GetTextMetricsA = GetTextMetricsW = GetTextMetrics
    PreloadTextA = PreloadTextW = PreloadText
    PreloadGlyphs = PreloadCharacters

    def _drop_device_objects(self) -> None:
        self._own_sprite.OnLostDevice()

    def _free(self) -> None:
        self._atlas.clear()
        super()._free()
        self._own_sprite.Release()


@explained
def D3DXCreateFontIndirect(pDevice: IDirect3DDevice9, pDesc: Struct) -> ID3DXFont:
    """Returns the font."""
    desc = D3DXFONT_DESC.from_buffer_copy(arguments.structure(D3DXFONT_DESC, pDesc, "pDesc"))
    try:
        len(desc.FaceName)
    except ValueError:
        raise invalid_call("pDesc.FaceName holds something that is not text") from None
    return ID3DXFont(pDevice, desc)


@explained
def D3DXCreateFont(
    pDevice: IDirect3DDevice9, Height: int, Width: int, Weight: int, MipLevels: int, Italic: int, CharSet: int,
    OutputPrecision: int, Quality: int, PitchAndFamily: int, pFacename: str | None,
) -> ID3DXFont:  # fmt: skip
    """Returns the font."""
    numbers = Height, Width, Weight, MipLevels, Italic, CharSet, OutputPrecision, Quality, PitchAndFamily
    desc = D3DXFONT_DESC(*map(arguments.integer, numbers, (field[0] for field in D3DXFONT_DESC._fields_)))
    desc.FaceName = _string("" if pFacename is None else pFacename, -1, desc.CharSet, "pFacename")[: LF_FACESIZE - 1]
    return ID3DXFont(pDevice, desc)


def AddFontResource(name: FileName, fl: int = 0, res: None = None) -> int:
    """GDI's way to bring a font file: its faces can then be asked for by name. Returns how many it has."""
    from d3d2gl.d3dx.drawing2d import faces

    found = list(faces.faces_in(find_file(name).resolve()))
    if not found:
        raise failure(D3DXERR_INVALIDDATA, f"{file_name(name)}: this is not a TrueType or OpenType font")
    faces.added.extend(face for face in found if face not in faces.added)
    return len(found)


def RemoveFontResource(name: FileName, fl: int = 0, pdv: None = None) -> bool:
    """Returns whether the file had been added."""
    from d3d2gl.d3dx.drawing2d import faces

    path, before = find_file(name).resolve(), len(faces.added)
    faces.added[:] = [face for face in faces.added if face.path != path]
    return len(faces.added) < before


D3DXCreateFontA = D3DXCreateFontW = D3DXCreateFont
D3DXCreateFontIndirectA = D3DXCreateFontIndirectW = D3DXCreateFontIndirect
AddFontResourceEx, RemoveFontResourceEx = AddFontResource, RemoveFontResource

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith(("D3DXCreate", "ID3DXFont", "AddFont", "RemoveFont"))]
