"""The part of a dialog that draws: its place, caption, fonts and default elements, and the calls that controls use."""

import os
from copy import deepcopy
from typing import TYPE_CHECKING

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.gui.canvas import Crop, Quad
from d3d2gl.dxut.gui.controls import CDXUTControl, as_text
from d3d2gl.dxut.gui.elements import *
from d3d2gl.dxut.gui.fonts import DXUTFontNode
from d3d2gl.dxut.gui.manager import CDXUTDialogResourceManager
from d3d2gl.dxut.gui.shapes import FLAT
from d3d2gl.dxut.helpers import MaybeNone
from d3d2gl.dxut.media import DXUTFindDXSDKMediaFileCch
from d3d2gl.dxut.rectangles import Rect, as_rect

if TYPE_CHECKING:
    from d3d2gl.api.aliases import Struct

_ALPHA = 0xFF000000


class Panel:
    """Rectangles are measured from the corner below the caption."""

    def __init__(self) -> None:
        self._manager: CDXUTDialogResourceManager | None = None
        self._x = self._y = self._width = self._height = 0
        self._is_visible, self._is_minimised, self._has_caption = True, False, False
        self._caption, self._caption_height, self._caption_element = "", 18, default_caption()
        self._background: tuple[int, ...] = ()
        self._defaults = {kind: dict(enumerate(elements)) for kind, elements in default_elements().items()}
        self._fonts: dict[int, DXUTFontNode] = {}
        self._textures: dict[int, str] = {}
        self._quads: list[Quad] = []

    def GetManager(self) -> CDXUTDialogResourceManager:
        if not self._manager:
            raise D3DError(E_FAIL, "the dialog has no CDXUTDialogResourceManager; call its Init first")
        return self._manager

    def SetVisible(self, bVisible: bool) -> None:
        self._is_visible = bool(bVisible)

    def GetVisible(self) -> bool:
        return self._is_visible

    def SetMinimized(self, bMinimized: bool) -> None:
        self._is_minimised = bool(bMinimized)

    def GetMinimized(self) -> bool:
        return self._is_minimised

    def SetLocation(self, x: int, y: int) -> None:
        self._x, self._y = int(x), int(y)

    def GetLocation(self) -> POINT:
        """Returns the point."""
        return POINT(self._x, self._y)

    def SetSize(self, width: int, height: int) -> None:
        self._width, self._height = int(width), int(height)

    def GetWidth(self) -> int:
        return self._width

    def GetHeight(self) -> int:
        return self._height

    def EnableCaption(self, bEnable: bool) -> None:
        self._has_caption = bool(bEnable)

    def SetCaptionText(self, pwszText: str) -> None:
        self._caption = as_text(pwszText)

    def SetCaptionHeight(self, nHeight: int) -> None:
        self._caption_height = int(nHeight)

    def GetCaptionHeight(self) -> int:
        return self._caption_height

    def SetBackgroundColors(self, *colors: int) -> None:
        """Takes one colour, or those of the top left, top right, bottom left and bottom right corners."""
        if len(colors) not in (1, 4):
            raise TypeError(f"SetBackgroundColors takes one colour or four, not {len(colors)}")
        corners = tuple(int(colour) & WHITE for colour in colors * 4)[:4]
        self._background = corners if any(colour & _ALPHA for colour in corners) else ()

    def SetFont(self, index: int, strFaceName: str, height: int, weight: int) -> int:
        self._fonts[index] = self.GetManager().GetFontNode(self.GetManager().AddFont(strFaceName, height, weight))
        return S_OK

    def GetFont(self, index: int) -> DXUTFontNode:
        if index not in self._fonts:
            raise D3DError(E_INVALIDARG, f"the dialog has no font {index}; call its SetFont({index}, ...) first")
        return self._fonts[index]

    def SetTexture(self, index: int, strFilename: str | os.PathLike[str]) -> int:
        self._textures[index] = DXUTFindDXSDKMediaFileCch(strFilename)
        return S_OK

    def GetDefaultElement(self, nControlType: int, iElement: int) -> "CDXUTElement | MaybeNone":
        return self._defaults.get(nControlType, {}).get(iElement)

    def SetDefaultElement(self, nControlType: int, iElement: int, pElement: CDXUTElement) -> int:
        self._defaults.setdefault(nControlType, {})[iElement] = deepcopy(pElement)
        return S_OK

    def DrawRect(self, pRect: "Struct", color: int) -> int:
        self._quads.append((FLAT, as_rect(pRect), int(color)))
        return S_OK

    def DrawSprite(self, pElement: CDXUTElement, prcDest: "Struct", fDepth: float = 0.0) -> int:
        self.draw_shape(pElement, as_rect(prcDest))
        return S_OK

    def draw_shape(self, element: CDXUTElement, rect: Rect) -> None:
        if (colour := element.TextureColor.packed) & _ALPHA:
            picture: str | Crop = element.shape
            if element.rcTexture is not None and element.iTexture in self._textures:
                picture = Crop(self._textures[element.iTexture], as_rect(element.rcTexture))
            self._quads.append((picture, rect, colour))

    def DrawText(
        self, strText: str, pElement: CDXUTElement, prcDest: "Struct", bShadow: bool = False, nCount: int = -1
    ) -> int:
        text = strText if nCount < 0 else strText[:nCount]
        self.draw_text(text, pElement, as_rect(prcDest), pElement.FontColor.packed, bool(bShadow))
        return S_OK

    def draw_text(self, text: str, element: CDXUTElement, rect: Rect, colour: int, has_shadow: bool = False) -> None:
        if text:
            font = self._fonts.get(element.iFont) or self.GetFont(element.iFont)
            self._quads.append(((text, font, element.dwTextFormat, has_shadow), rect, colour))

    def CalcTextRect(self, strText: str, pElement: CDXUTElement, prcDest: "Struct", nCount: int = -1) -> RECT:
        """Returns the rectangle that the text would take, starting from ``prcDest``."""
        text = strText if nCount < 0 else strText[:nCount]
        return RECT(*self.GetFont(pElement.iFont).bounds(text, as_rect(prcDest), pElement.dwTextFormat))

    def _origin(self) -> tuple[int, int]:
        return self._x, self._y + self._caption_height * self._has_caption

    def _render(self, controls: list[CDXUTControl], seconds: float) -> None:
        canvas, self._quads = self.GetManager().canvas_of(self), []
        top = -self._caption_height * self._has_caption
        if self._background and not self._is_minimised:
            self._quads.append((FLAT, Rect(0, top, self._width, top + self._height), self._background))
        if self._has_caption:
            element, bar = self._caption_element, Rect(0, top, self._width, 0)
            element.TextureColor.Blend(DXUT_STATE_NORMAL, 0)
            self.DrawSprite(element, bar)
            self.draw_text(self._caption, element, bar.inset(8, 0), WHITE)
            self._quads.append(("down" if self._is_minimised else "up", bar.column(bar.right - 22, 22), WHITE))
        if not self._is_minimised:
            for control in controls:
                if control.m_bVisible:
                    control.Render(seconds)
        canvas.draw(self._quads, self._origin())
