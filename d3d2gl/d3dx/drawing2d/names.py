"""The constants and structures of D3DX's sprites and fonts, with those that the fonts take from GDI."""

import ctypes
from typing import TYPE_CHECKING, Annotated, Final

from d3d2gl.api import arguments
from d3d2gl.api.struct_base import Byte, Dword, Long, Struct, Word, c_layout

D3DXSPRITE_DONOTSAVESTATE: Final = 0x1
D3DXSPRITE_DONOTMODIFY_RENDERSTATE: Final = 0x2
D3DXSPRITE_OBJECTSPACE: Final = 0x4
D3DXSPRITE_BILLBOARD: Final = 0x8
D3DXSPRITE_ALPHABLEND: Final = 0x10
D3DXSPRITE_SORT_TEXTURE: Final = 0x20
D3DXSPRITE_SORT_DEPTH_FRONTTOBACK: Final = 0x40
D3DXSPRITE_SORT_DEPTH_BACKTOFRONT: Final = 0x80
D3DXSPRITE_DO_NOT_ADDREF_TEXTURE: Final = 0x100

DT_TOP: Final = 0x0
DT_LEFT: Final = 0x0
DT_CENTER: Final = 0x1
DT_RIGHT: Final = 0x2
DT_VCENTER: Final = 0x4
DT_BOTTOM: Final = 0x8
DT_WORDBREAK: Final = 0x10
DT_SINGLELINE: Final = 0x20
DT_EXPANDTABS: Final = 0x40
DT_TABSTOP: Final = 0x80
DT_NOCLIP: Final = 0x100
DT_EXTERNALLEADING: Final = 0x200
DT_CALCRECT: Final = 0x400
DT_NOPREFIX: Final = 0x800
DT_INTERNAL: Final = 0x1000
DT_RTLREADING: Final = 0x20000

FW_DONTCARE: Final = 0
FW_THIN: Final = 100
FW_EXTRALIGHT: Final = 200
FW_ULTRALIGHT: Final = 200
FW_LIGHT: Final = 300
FW_NORMAL: Final = 400
FW_REGULAR: Final = 400
FW_MEDIUM: Final = 500
FW_SEMIBOLD: Final = 600
FW_DEMIBOLD: Final = 600
FW_BOLD: Final = 700
FW_EXTRABOLD: Final = 800
FW_ULTRABOLD: Final = 800
FW_HEAVY: Final = 900
FW_BLACK: Final = 900

ANSI_CHARSET: Final = 0
DEFAULT_CHARSET: Final = 1
SYMBOL_CHARSET: Final = 2
MAC_CHARSET: Final = 77
SHIFTJIS_CHARSET: Final = 128
HANGEUL_CHARSET: Final = 129
HANGUL_CHARSET: Final = 129
JOHAB_CHARSET: Final = 130
GB2312_CHARSET: Final = 134
CHINESEBIG5_CHARSET: Final = 136
GREEK_CHARSET: Final = 161
TURKISH_CHARSET: Final = 162
VIETNAMESE_CHARSET: Final = 163
HEBREW_CHARSET: Final = 177
ARABIC_CHARSET: Final = 178
BALTIC_CHARSET: Final = 186
RUSSIAN_CHARSET: Final = 204
THAI_CHARSET: Final = 222
EASTEUROPE_CHARSET: Final = 238
OEM_CHARSET: Final = 255

OUT_DEFAULT_PRECIS: Final = 0
OUT_STRING_PRECIS: Final = 1
OUT_CHARACTER_PRECIS: Final = 2
OUT_STROKE_PRECIS: Final = 3
OUT_TT_PRECIS: Final = 4
OUT_DEVICE_PRECIS: Final = 5
OUT_RASTER_PRECIS: Final = 6
OUT_TT_ONLY_PRECIS: Final = 7
OUT_OUTLINE_PRECIS: Final = 8
OUT_SCREEN_OUTLINE_PRECIS: Final = 9
OUT_PS_ONLY_PRECIS: Final = 10

DEFAULT_QUALITY: Final = 0
DRAFT_QUALITY: Final = 1
PROOF_QUALITY: Final = 2
NONANTIALIASED_QUALITY: Final = 3
ANTIALIASED_QUALITY: Final = 4
CLEARTYPE_QUALITY: Final = 5
CLEARTYPE_NATURAL_QUALITY: Final = 6

DEFAULT_PITCH: Final = 0
FIXED_PITCH: Final = 1
VARIABLE_PITCH: Final = 2
FF_DONTCARE: Final = 0x00
FF_ROMAN: Final = 0x10
FF_SWISS: Final = 0x20
FF_MODERN: Final = 0x30
FF_SCRIPT: Final = 0x40
FF_DECORATIVE: Final = 0x50

TMPF_FIXED_PITCH: Final = 1  # Set for a variable pitch, in spite of its name
TMPF_VECTOR: Final = 2
TMPF_TRUETYPE: Final = 4

LF_FACESIZE: Final = 32
FR_PRIVATE: Final = 0x10


@c_layout
class D3DXFONT_DESC(Struct):
    Height: Long
    Width: Dword
    Weight: Dword
    MipLevels: Dword
    Italic: Long
    CharSet: Byte
    OutputPrecision: Byte
    Quality: Byte
    PitchAndFamily: Byte
    FaceName: Annotated[str, ctypes.c_wchar * LF_FACESIZE]

    def __setattr__(self, name: str, value: object) -> None:
        """One structure stands for both forms, so the name may also be an ``LPSTR``."""
        if name == "FaceName":
            value = arguments.string(value, name)[: LF_FACESIZE - 1]
        super().__setattr__(name, value)


@c_layout
class TEXTMETRIC(Struct):
    tmHeight: Long
    tmAscent: Long
    tmDescent: Long
    tmInternalLeading: Long
    tmExternalLeading: Long
    tmAveCharWidth: Long
    tmMaxCharWidth: Long
    tmWeight: Long
    tmOverhang: Long
    tmDigitizedAspectX: Long
    tmDigitizedAspectY: Long
    tmFirstChar: Word
    tmLastChar: Word
    tmDefaultChar: Word
    tmBreakChar: Word
    tmItalic: Byte
    tmUnderlined: Byte
    tmStruckOut: Byte
    tmPitchAndFamily: Byte
    tmCharSet: Byte


D3DXFONT_DESCA = D3DXFONT_DESCW = D3DXFONT_DESC
TEXTMETRICA = TEXTMETRICW = TEXTMETRIC

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.isupper() and name != "TYPE_CHECKING"]
