"""The constants and structures of D3DX's sprites and fonts, with those that the fonts take from GDI."""

import ctypes
from typing import TYPE_CHECKING, Annotated

from d3d2gl.api import arguments
from d3d2gl.api.struct_base import Byte, Dword, Long, Struct, Word, c_layout

D3DXSPRITE_DONOTSAVESTATE = 0x1
D3DXSPRITE_DONOTMODIFY_RENDERSTATE = 0x2
D3DXSPRITE_OBJECTSPACE = 0x4
D3DXSPRITE_BILLBOARD = 0x8
D3DXSPRITE_ALPHABLEND = 0x10
D3DXSPRITE_SORT_TEXTURE = 0x20
D3DXSPRITE_SORT_DEPTH_FRONTTOBACK = 0x40
D3DXSPRITE_SORT_DEPTH_BACKTOFRONT = 0x80
D3DXSPRITE_DO_NOT_ADDREF_TEXTURE = 0x100

DT_TOP = 0x0
DT_LEFT = 0x0
DT_CENTER = 0x1
DT_RIGHT = 0x2
DT_VCENTER = 0x4
DT_BOTTOM = 0x8
DT_WORDBREAK = 0x10
DT_SINGLELINE = 0x20
DT_EXPANDTABS = 0x40
DT_TABSTOP = 0x80
DT_NOCLIP = 0x100
DT_EXTERNALLEADING = 0x200
DT_CALCRECT = 0x400
DT_NOPREFIX = 0x800
DT_INTERNAL = 0x1000
DT_RTLREADING = 0x20000

FW_DONTCARE = 0
FW_THIN = 100
FW_EXTRALIGHT = 200
FW_ULTRALIGHT = 200
FW_LIGHT = 300
FW_NORMAL = 400
FW_REGULAR = 400
FW_MEDIUM = 500
FW_SEMIBOLD = 600
FW_DEMIBOLD = 600
FW_BOLD = 700
FW_EXTRABOLD = 800
FW_ULTRABOLD = 800
FW_HEAVY = 900
FW_BLACK = 900

ANSI_CHARSET = 0
DEFAULT_CHARSET = 1
SYMBOL_CHARSET = 2
MAC_CHARSET = 77
SHIFTJIS_CHARSET = 128
HANGEUL_CHARSET = 129
HANGUL_CHARSET = 129
JOHAB_CHARSET = 130
GB2312_CHARSET = 134
CHINESEBIG5_CHARSET = 136
GREEK_CHARSET = 161
TURKISH_CHARSET = 162
VIETNAMESE_CHARSET = 163
HEBREW_CHARSET = 177
ARABIC_CHARSET = 178
BALTIC_CHARSET = 186
RUSSIAN_CHARSET = 204
THAI_CHARSET = 222
EASTEUROPE_CHARSET = 238
OEM_CHARSET = 255

OUT_DEFAULT_PRECIS = 0
OUT_STRING_PRECIS = 1
OUT_CHARACTER_PRECIS = 2
OUT_STROKE_PRECIS = 3
OUT_TT_PRECIS = 4
OUT_DEVICE_PRECIS = 5
OUT_RASTER_PRECIS = 6
OUT_TT_ONLY_PRECIS = 7
OUT_OUTLINE_PRECIS = 8
OUT_SCREEN_OUTLINE_PRECIS = 9
OUT_PS_ONLY_PRECIS = 10

DEFAULT_QUALITY = 0
DRAFT_QUALITY = 1
PROOF_QUALITY = 2
NONANTIALIASED_QUALITY = 3
ANTIALIASED_QUALITY = 4
CLEARTYPE_QUALITY = 5
CLEARTYPE_NATURAL_QUALITY = 6

DEFAULT_PITCH = 0
FIXED_PITCH = 1
VARIABLE_PITCH = 2
FF_DONTCARE = 0x00
FF_ROMAN = 0x10
FF_SWISS = 0x20
FF_MODERN = 0x30
FF_SCRIPT = 0x40
FF_DECORATIVE = 0x50

TMPF_FIXED_PITCH = 1  # Set for a variable pitch, in spite of its name
TMPF_VECTOR = 2
TMPF_TRUETYPE = 4

LF_FACESIZE = 32
FR_PRIVATE = 0x10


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
        ctypes.Structure.__setattr__(self, name, value)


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
