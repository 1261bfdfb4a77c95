"""``CDXUTTextHelper``: lines of text, one below the other."""

from typing import TYPE_CHECKING, Any

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.helpers import formatted

if TYPE_CHECKING:
    from d3d2gl.api.aliases import Numbers, Struct


class CDXUTTextHelper:
    def __init__(
        self, pFont9: ID3DXFont | None = None, pSprite9: ID3DXSprite | None = None, *rest: int | None,
        nLineHeight: int = 15,
    ) -> None:  # fmt: skip
        """The line height is the last argument, with or without Direct3D 10's two ``None`` before it."""
        self._font, self._sprite = pFont9, pSprite9
        self._line_height = rest[-1] or 0 if len(rest) % 2 else nLineHeight
        self._x, self._y, self._colour = 0, 0, 0xFFFFFFFF

    def SetInsertionPos(self, x: int, y: int) -> None:
        self._x, self._y = int(x), int(y)

    def SetForegroundColor(self, clr: "Numbers | int") -> None:
        self._colour = int(D3DXCOLOR(clr))

    def Begin(self) -> None:
        if self._sprite:
            self._sprite.Begin(D3DXSPRITE_ALPHABLEND | D3DXSPRITE_SORT_TEXTURE)

    def End(self) -> None:
        if self._sprite:
            self._sprite.End()

    def DrawTextLine(self, rc: "str | Struct", dwFlags: int = DT_NOCLIP, strMsg: str = "") -> int:
        """Takes the text alone, or a rectangle, flags and the text."""
        if not self._font:
            raise D3DError(E_INVALIDARG, "DrawTextLine: the helper was made without a font")
        text, rect = (rc, (self._x, self._y, self._x, self._y)) if isinstance(rc, str) else (strMsg, rc)
        self._font.DrawText(self._sprite, text, -1, rect, dwFlags, self._colour)
        self._y += self._line_height
        return S_OK

    def DrawFormattedTextLine(self, rc: "str | Struct", *arguments: Any) -> int:
        """As ``DrawTextLine``, with ``printf``'s arguments after the text."""
        if isinstance(rc, str):
            return self.DrawTextLine(formatted(rc, arguments))
        return self.DrawTextLine(rc, arguments[0], formatted(arguments[1], arguments[2:]))
