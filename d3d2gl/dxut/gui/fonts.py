"""A dialog's font, which outlives devices, and the measuring of its text."""

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.helpers import SAFE_RELEASE, MaybeNone
from d3d2gl.dxut.rectangles import Rect

#: The height of Arial's line, in ems.
_ARIAL_LINE = 1.117


class DXUTFontNode:
    def __init__(self, strFace: str, nHeight: int, nWeight: int) -> None:
        self.strFace, self.nHeight, self.nWeight = strFace, nHeight, nWeight
        self.pFont9: ID3DXFont | MaybeNone = None
        self._advances: dict[str, int] = {}

    def move_to(self, device: IDirect3DDevice9 | None) -> None:
        SAFE_RELEASE(self.pFont9)
        self.pFont9, height = None, self.nHeight
        if height > 2 and self.strFace.casefold() == "arial":
            # Dialogs are laid out for Windows' Arial, whose line is a pixel taller than its letters need.
            height = -int((height - 1) / _ARIAL_LINE)
        if device:
            style = self.nWeight, 1, False, DEFAULT_CHARSET, OUT_DEFAULT_PRECIS, DEFAULT_QUALITY, DEFAULT_PITCH
            self.pFont9 = D3DXCreateFont(device, height, 0, *style, self.strFace)

    def bounds(self, text: str, rect: Rect, flags: int) -> Rect:
        if not self.pFont9:
            raise D3DError(E_FAIL, "the dialog's manager has no device; call its OnD3D9CreateDevice first")
        sides = list(rect)
        self.pFont9.DrawText(None, text, -1, sides, flags | DT_CALCRECT, 0)
        return Rect(*sides)

    def advance(self, character: str) -> int:
        """Without a device, every character is taken to be half as wide as the font is high."""
        if self.pFont9 and character not in self._advances:
            self._advances[character] = self.bounds(character, Rect(0, 0, 0, 0), DT_SINGLELINE).width
        return self._advances.get(character, abs(self.nHeight) // 2)
