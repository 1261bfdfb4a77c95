"""What the parts of a control look like in each of its states, and their default look."""

import math
from copy import copy
from typing import TYPE_CHECKING

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.gui.shapes import FLAT

if TYPE_CHECKING:
    from d3d2gl.api.aliases import Struct

DXUT_CONTROL_BUTTON, DXUT_CONTROL_STATIC, DXUT_CONTROL_CHECKBOX, DXUT_CONTROL_RADIOBUTTON = range(4)
DXUT_CONTROL_COMBOBOX, DXUT_CONTROL_SLIDER, DXUT_CONTROL_EDITBOX = range(4, 7)
DXUT_CONTROL_LISTBOX, DXUT_CONTROL_SCROLLBAR = 8, 9
DXUT_STATE_NORMAL, DXUT_STATE_DISABLED, DXUT_STATE_HIDDEN = range(3)
DXUT_STATE_FOCUS, DXUT_STATE_MOUSEOVER, DXUT_STATE_PRESSED = range(3, 6)

WHITE, INK, ACCENT, DEEP_ACCENT = 0xFFFFFFFF, 0xFF1B212C, 0xFF5AA9FF, 0xFF2B72D0
_NOT_DRAWN_YET = -1


class DXUTBlendColor:
    """A colour that fades to that of its control's state. At first, and while time stands still, it jumps there."""

    __slots__ = "States", "packed"

    def __init__(self) -> None:
        self.Init(WHITE)

    def Init(self, defaultColor: int, disabledColor: int = 0xC8808080, hiddenColor: int = 0) -> None:
        self.States = [defaultColor, disabledColor, hiddenColor, defaultColor, defaultColor, defaultColor]
        #: ``Current`` as a ``D3DCOLOR``.
        self.packed = _NOT_DRAWN_YET

    def Blend(self, iState: int, fElapsedTime: float, fRate: float = 0.7) -> None:
        goal = int(self.States[iState]) & WHITE
        if self.packed != _NOT_DRAWN_YET and fElapsedTime > 0:
            remains, pairs = fRate ** (30 * fElapsedTime), zip(self.packed.to_bytes(4), goal.to_bytes(4), strict=True)
            goal = int.from_bytes(bytes(end + math.trunc((now - end) * remains) for now, end in pairs))
        self.packed = goal

    @property
    def Current(self) -> D3DXCOLOR:
        return D3DXCOLOR(self.packed & WHITE)

    @Current.setter
    def Current(self, colour: D3DXCOLOR | int) -> None:
        self.packed = int(colour) & WHITE


class CDXUTElement:
    __slots__ = "FontColor", "TextureColor", "dwTextFormat", "iFont", "iTexture", "rcTexture", "shape"

    def __init__(self) -> None:
        self.TextureColor, self.FontColor = DXUTBlendColor(), DXUTBlendColor()
        self.iTexture = self.iFont = 0
        self.dwTextFormat = DT_CENTER | DT_VCENTER
        self.rcTexture: Struct | None = None
        #: What is drawn while there is no ``rcTexture``.
        self.shape = FLAT

    def SetTexture(self, iTexture: int, prcTexture: "Struct | None", defaultTextureColor: int = WHITE) -> None:
        self.iTexture, self.rcTexture = iTexture, copy(prcTexture)
        self.TextureColor.Init(defaultTextureColor)

    def SetFont(self, iFont: int, defaultFontColor: int = WHITE, dwTextFormat: int = DT_CENTER | DT_VCENTER) -> None:
        self.iFont, self.dwTextFormat = iFont, dwTextFormat
        self.FontColor.Init(defaultFontColor)

    def Refresh(self) -> None:
        self.TextureColor.packed = self.FontColor.packed = _NOT_DRAWN_YET


def _element(
    shape: str, tints: tuple[int, int, int, int, int], text: int = WHITE, align: int = DT_CENTER | DT_VCENTER
) -> CDXUTElement:
    """The tints are for normal, disabled, focus, mouse over and pressed."""
    element = CDXUTElement()
    element.shape, element.dwTextFormat = shape, align
    element.TextureColor.States = [*tints[:2], 0, *tints[2:]]
    element.FontColor.Init(text, 0xFF505762 if text == INK else 0xFF9CA3AE)
    return element


def _always(tint: int, disabled: int) -> tuple[int, int, int, int, int]:
    return tint, disabled, tint, tint, tint


def default_caption() -> CDXUTElement:
    return _element(FLAT, _always(0xF0232B3A, 0), align=DT_LEFT | DT_VCENTER)


def default_elements() -> dict[int, list[CDXUTElement]]:
    """For each type of control, numbered as Microsoft's are. Faces are dark, and fields are light."""
    left = DT_LEFT | DT_VCENTER
    line = left | DT_SINGLELINE
    face = 0xEE505C74, 0xB0464C58, 0xEE505C74, 0xF86A7B9C, 0xFF3F8CF0
    ring = ACCENT & 0xFFFFFF, ACCENT & 0xFFFFFF, ACCENT, ACCENT & 0xFFFFFF, ACCENT & 0xFFFFFF
    frame = 0xEEA4AFC2, 0xB0787E88, ACCENT, WHITE, ACCENT
    mark = ACCENT, 0xFF8A919C, 0xFFA0CEFF, 0xFF86C0FF, 0xFF3F8CF0
    field, glyph = _always(0xFFF1F4F8, 0xE0B4B9C2), _always(0xFF566074, 0x50566074)
    return {
        DXUT_CONTROL_STATIC: [_element(FLAT, _always(0, 0))],
        DXUT_CONTROL_BUTTON: [_element("face", face), _element("ring", ring)],
        DXUT_CONTROL_CHECKBOX: [_element("box", frame, align=left), _element("tick", mark)],
        DXUT_CONTROL_RADIOBUTTON: [_element("circle", frame, align=left), _element("dot", mark)],
        DXUT_CONTROL_COMBOBOX: [
            _element("face", face, align=line),
            _element("down", _always(0xFFDCE3EE, 0xFF8A919C)),
            _element("field", field, INK, line),
            _element("patch", _always(DEEP_ACCENT, 0), align=line),
            _element("ring", ring),
        ],
        DXUT_CONTROL_SLIDER: [
            _element(FLAT, _always(0xE0667188, 0xA0585E6A)),
            _element("knob", (0xFFE4E9F1, 0xFF8A919C, 0xFFA0CEFF, WHITE, ACCENT)),
            _element(FLAT, _always(ACCENT, 0xFF7C838E)),
        ],
        DXUT_CONTROL_EDITBOX: [
            _element("field", field, INK, line),
            _element("ring", ring),
            *(_element(FLAT, _always(0, 0)) for _ in range(7)),  # Microsoft's border has eight parts.
        ],
        DXUT_CONTROL_LISTBOX: [
            _element("field", field, INK, line),
            _element("patch", _always(DEEP_ACCENT, 0xFF59606C), align=line),
            _element("ring", ring),
        ],
        DXUT_CONTROL_SCROLLBAR: [
            _element("patch", _always(0x14000000, 0)),
            _element("up", glyph),
            _element("down", glyph),
            _element("patch", (0xFF98A2B4, 0x5098A2B4, 0xFF98A2B4, 0xFF98A2B4, DEEP_ACCENT)),
        ],
    }
