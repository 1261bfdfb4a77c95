"""GDI's calls that put a font into a device context. Here a font is its description, and a context only holds one."""

import ctypes
from dataclasses import dataclass, field
from typing import Annotated, Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Null, Text
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.struct_base import Byte, Float, Long, Struct, c_layout
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.drawing2d.font import ID3DXFont
from d3d2gl.d3dx.drawing2d.names import D3DXFONT_DESC, LF_FACESIZE

__all__ = [
    "CLIP_DEFAULT_PRECIS", "GLYPHMETRICSFLOAT", "LOGFONT", "LOGFONTA", "LOGFONTW", "LOGPIXELSX", "LOGPIXELSY",
    "POINTFLOAT", "CreateCompatibleDC", "CreateFont", "CreateFontA", "CreateFontIndirect", "CreateFontIndirectA",
    "CreateFontIndirectW", "CreateFontW", "DeleteDC", "DeleteObject", "GetDC", "GetDeviceCaps", "MulDiv",
    "ReleaseDC", "SelectObject",
]  # fmt: skip

CLIP_DEFAULT_PRECIS = 0
LOGPIXELSX = 88
LOGPIXELSY = 90

_DOTS_PER_INCH = 96


@c_layout
class LOGFONT(Struct):
    lfHeight: Long
    lfWidth: Long
    lfEscapement: Long
    lfOrientation: Long
    lfWeight: Long
    lfItalic: Byte
    lfUnderline: Byte
    lfStrikeOut: Byte
    lfCharSet: Byte
    lfOutPrecision: Byte
    lfClipPrecision: Byte
    lfQuality: Byte
    lfPitchAndFamily: Byte
    lfFaceName: Annotated[str, ctypes.c_wchar * LF_FACESIZE]


@c_layout
class POINTFLOAT(Struct):
    x: Float
    y: Float


@c_layout
class GLYPHMETRICSFLOAT(Struct):
    gmfBlackBoxX: Float
    gmfBlackBoxY: Float
    gmfptGlyphOrigin: POINTFLOAT
    gmfCellIncX: Float
    gmfCellIncY: Float


@dataclass(eq=False)
class DeviceContext:
    font: LOGFONT = field(default_factory=LOGFONT)


def font_of(context: Any) -> LOGFONT:
    """A device context's font. A D3DX font, either kind of description or a face's name does as well."""
    value = arguments.dereference(context)
    value = value.GetDesc() if isinstance(value, ID3DXFont) else value
    if isinstance(value, D3DXFONT_DESC):
        style = {"lfWeight": value.Weight, "lfItalic": bool(value.Italic), "lfPitchAndFamily": value.PitchAndFamily}
        return LOGFONT(lfFaceName=value.FaceName, **style)
    if value is None or isinstance(value, str):
        return LOGFONT(lfFaceName=(value or "")[: LF_FACESIZE - 1])
    if not isinstance(value, (DeviceContext, LOGFONT)):
        raise wrong_type("hDC", "a context from CreateCompatibleDC, a font or a face's name", value)
    return value.font if isinstance(value, DeviceContext) else value


@explained
def CreateCompatibleDC(hdc: object = None) -> DeviceContext:
    return DeviceContext()


@explained
def GetDC(hWnd: object = None) -> DeviceContext:
    """Applications ask for a window's context to turn a size in points into pixels."""
    return DeviceContext()


def ReleaseDC(hWnd: object, hDC: object) -> int:
    return int(DeleteDC(hDC))


@explained
def CreateFontIndirect(lplf: Struct) -> LOGFONT:
    return LOGFONT.from_buffer_copy(arguments.structure(LOGFONT, lplf, "lplf"))


@explained
def CreateFont(
    cHeight: int, cWidth: int, cEscapement: int, cOrientation: int, cWeight: int, bItalic: int, bUnderline: int,
    bStrikeOut: int, iCharSet: int, iOutPrecision: int, iClipPrecision: int, iQuality: int, iPitchAndFamily: int,
    pszFaceName: Text | Null,
) -> LOGFONT:  # fmt: skip
    name = (arguments.optional_string(pszFaceName, "pszFaceName") or "")[: LF_FACESIZE - 1]
    switches = [arguments.dword(each, "each of the styles") != 0 for each in (bItalic, bUnderline, bStrikeOut)]
    shape = cHeight, cWidth, cEscapement, cOrientation, cWeight, *switches
    fields = *shape, iCharSet, iOutPrecision, iClipPrecision, iQuality, iPitchAndFamily, name
    return arguments.structure(LOGFONT, fields, "the font")


@explained
def SelectObject(hdc: DeviceContext, h: LOGFONT) -> LOGFONT:
    """Returns the font that was selected before."""
    if not isinstance(hdc, DeviceContext):
        raise wrong_type("hdc", "a context from CreateCompatibleDC", hdc)
    if not isinstance(h, LOGFONT):
        raise wrong_type("h", "a font from CreateFont or CreateFontIndirect", h)
    previous, hdc.font = hdc.font, h
    return previous


def DeleteObject(ho: object) -> bool:
    """Whether it is a font. The garbage collector frees it."""
    return isinstance(ho, LOGFONT)


def DeleteDC(hdc: object) -> bool:
    """Whether it is a device context. The garbage collector frees it."""
    return isinstance(hdc, DeviceContext)


@explained
def GetDeviceCaps(hdc: object, index: int) -> int:
    if arguments.integer(index, "index") not in (LOGPIXELSX, LOGPIXELSY):
        raise invalid_call(f"index is {index}; a device context here knows only LOGPIXELSX and LOGPIXELSY")
    return _DOTS_PER_INCH


@explained
def MulDiv(nNumber: int, nNumerator: int, nDenominator: int) -> int:
    """Rounds halves away from zero. Gives -1 for a division by zero or a result past 32 bits."""
    product = arguments.integer(nNumber, "nNumber") * arguments.integer(nNumerator, "nNumerator")
    divisor = arguments.integer(nDenominator, "nDenominator")
    if not divisor or (size := (2 * abs(product) + abs(divisor)) // (2 * abs(divisor))) >= 1 << 31:
        return -1
    return -size if product * divisor < 0 else size


LOGFONTA = LOGFONTW = LOGFONT
CreateFontA = CreateFontW = CreateFont
CreateFontIndirectA = CreateFontIndirectW = CreateFontIndirect
