"""A line of text that can be edited."""

import re
from bisect import bisect_left, bisect_right
from itertools import accumulate

from d3d2gl import *
from d3d2gl.dxut.gui.controls import *
from d3d2gl.dxut.gui.elements import *
from d3d2gl.dxut.helpers import clamp
from d3d2gl.dxut.rectangles import Rect
from d3d2gl.dxut.state import state

_MOST_CHARACTERS = 0xFFFF
_BLINK_SECONDS = 0.53
_SELECT_ALL, _COPY, _PASTE, _CUT = (ord(letter) - ord("@") for letter in "ACVX")
_WORD = re.compile(r"\w+|[^\w\s]+")


class CDXUTEditBox(Focusable, CDXUTStatic):
    m_Type = DXUT_CONTROL_EDITBOX
    ContainsPoint = CDXUTControl.ContainsPoint
    _border, _spacing, _overwrites = 5, 4, False
    _selected_colour, _selection_colour, _caret_colour = WHITE, DEEP_ACCENT, INK
    #: The selection lies between the anchor and the caret. ``_first`` is the first character that shows.
    _caret = _anchor = _first = 0
    _caret_age = 0.0
    _measured: tuple[object, list[int]] = None, [0]

    def UpdateRects(self) -> None:
        super().UpdateRects()
        self._line = self.m_rcBoundingBox.inset(self._border + self._spacing, 2)

    def SetText(self, strText: str | None, bSelected: bool = False) -> int:
        super().SetText(strText)
        self._first, self._caret = 0, len(self._text)
        self._anchor = 0 if bSelected else self._caret
        return S_OK

    def ClearText(self) -> None:
        self.SetText("")

    def GetTextLength(self) -> int:
        return len(self._text)

    def SetSelectedTextColor(self, Color: int) -> None:
        self._selected_colour = Color

    def SetSelectedBackColor(self, Color: int) -> None:
        self._selection_colour = Color

    def SetCaretColor(self, Color: int) -> None:
        self._caret_colour = Color

    def SetBorderWidth(self, nBorder: int) -> None:
        self._border = nBorder
        self.UpdateRects()

    def SetSpacing(self, nSpacing: int) -> None:
        self._spacing = nSpacing
        self.UpdateRects()

    def OnFocusIn(self) -> None:
        super().OnFocusIn()
        self._caret_age = 0.0

    def _offsets(self) -> list[int]:
        """How far along the text each place between its characters is."""
        font = self.m_pDialog.GetFont(self.m_Elements[0].iFont)
        if self._measured[0] != (key := (self._text, font.pFont9)):
            self._measured = key, [*accumulate(map(font.advance, self._text), initial=0)]
        return self._measured[1]

    def _selection(self) -> slice:
        return slice(*sorted((self._anchor, self._caret)))

    def _move_caret(self, place: int, selects: bool = False) -> None:
        self._caret, self._caret_age = clamp(place, 0, len(self._text)), 0.0
        self._anchor = self._anchor if selects else self._caret

    def _replace(self, text: str, reach: int = 0) -> None:
        """Replaces the selection or, if there is none, ``reach`` characters from the caret."""
        if self._anchor == self._caret:
            self._anchor = clamp(self._caret + reach, 0, len(self._text))
        before, after = self._text[: self._selection().start], self._text[self._selection().stop :]
        text = text[: max(_MOST_CHARACTERS - len(before) - len(after), 0)]
        is_change, self._text = text or self._anchor != self._caret, before + text + after
        self._move_caret(len(before + text))
        if is_change:
            self._send(EVENT_EDITBOX_CHANGE)

    def _type(self, code: int) -> None:
        if code == VK_BACK:
            self._replace("", reach=-1)
        elif code == VK_RETURN:
            self._send(EVENT_EDITBOX_STRING)
        elif code == _SELECT_ALL:
            self._anchor, self._caret = 0, len(self._text)
        elif code in (_COPY, _CUT) and self._anchor != self._caret and state.window:
            state.window.clipboard = self._text[self._selection()]
            if code == _CUT:
                self._replace("")
        elif code == _PASTE and state.window:
            self._replace(" ".join(state.window.clipboard.replace("\0", "").expandtabs(1).splitlines()))
        elif code >= VK_SPACE and code != 0x7F:
            self._replace(chr(code), reach=self._overwrites)

    def _press(self, key: int) -> None:
        shift, control = GetKeyState(VK_SHIFT) < 0, GetKeyState(VK_CONTROL) < 0
        if key in (VK_LEFT, VK_RIGHT):
            ends = range(len(self._text) + 1)
            stops = [0, *(word.start() for word in _WORD.finditer(self._text)), ends[-1]] if control else ends
            index = bisect_left(stops, self._caret) - 1 if key == VK_LEFT else bisect_right(stops, self._caret)
            self._move_caret(stops[clamp(index, 0, len(stops) - 1)], shift)
        elif key in (VK_HOME, VK_END):
            self._move_caret(0 if key == VK_HOME else len(self._text), shift)
        elif key == VK_DELETE:
            self._replace("", reach=1)
        elif key == VK_INSERT and (control or shift):
            self._type(_COPY if control else _PASTE)
        elif key == VK_INSERT:
            self._overwrites = not self._overwrites

    def MsgProc(self, uMsg: int, wParam: int, lParam: int) -> bool:
        """It keeps all keys to itself, so that typing does not work the camera."""
        if uMsg == WM_CHAR:
            self._type(wParam)
        elif uMsg == WM_KEYDOWN:
            self._press(wParam)
        moves_focus = (uMsg, wParam) == (WM_KEYDOWN, VK_TAB) and self.m_pDialog.m_bKeyboardInput
        return uMsg in (WM_CHAR, WM_KEYDOWN, WM_KEYUP) and not moves_focus

    def _place_at(self, x: int) -> int:
        offsets = self._offsets()
        along = x - self._line.left + offsets[min(self._first, len(self._text))]
        return bisect_left(range(len(self._text)), 2 * along, key=lambda index: offsets[index] + offsets[index + 1])

    def HandleMouse(self, uMsg: int, pt: POINT, wParam: int, lParam: int) -> bool:
        if uMsg in CLICKS and self.ContainsPoint(pt):
            self.m_bPressed = True
            self._grab()
            self._move_caret(self._place_at(pt.x), selects=bool(wParam & MK_SHIFT))
            return True
        if uMsg == WM_MOUSEMOVE and self.m_bPressed:
            self._move_caret(self._place_at(pt.x), selects=True)
        elif uMsg == WM_LBUTTONUP:
            self.m_bPressed = False
            ReleaseCapture()
        return False

    def Render(self, fElapsedTime: float) -> None:
        dialog, line, element, offsets = self.m_pDialog, self._line, self.m_Elements[0], self._offsets()
        look = DXUT_STATE_NORMAL if self.m_bEnabled else DXUT_STATE_DISABLED
        earliest, latest = (bisect_left(offsets, offsets[end] - line.width) for end in (self._caret, -1))
        first = self._first = clamp(min(self._first, latest), earliest, self._caret)
        last = bisect_right(offsets, offsets[first] + line.width)
        self._show(0, self.m_rcBoundingBox, look, fElapsedTime)
        self._show_focus(1, fElapsedTime)
        self._write(0, self._text[first:last], line, look, fElapsedTime)

        def between(start: int, stop: int) -> Rect:
            left, right = (min(line.left + offsets[place] - offsets[first], line.right) for place in (start, stop))
            spare = max(line.height - abs(dialog.GetFont(element.iFont).nHeight) - 2, 0) // 2
            return Rect(left, line.top + spare, right, line.bottom - spare)

        if self._anchor != self._caret:
            start, stop = max(self._selection().start, first), min(self._selection().stop, last)
            dialog.DrawRect(selection := between(start, stop), self._selection_colour)
            place = line.column(selection.left, selection.width)
            dialog.draw_text(self._text[start:stop], element, place, int(self._selected_colour))
        self._caret_age += fElapsedTime
        if self.m_bHasFocus and self.m_bEnabled and self._caret_age // _BLINK_SECONDS % 2 == 0:
            caret = between(self._caret, min(self._caret + self._overwrites, len(self._text)))
            caret = caret.band(caret.bottom - 2, 2) if caret.width else caret.column(caret.left, 1)
            dialog.DrawRect(caret, self._caret_colour)
