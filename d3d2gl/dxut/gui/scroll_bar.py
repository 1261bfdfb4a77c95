"""The scroll bar of a list. Its position is the first row that shows."""

from d3d2gl import *
from d3d2gl.dxut.arcball import capture
from d3d2gl.dxut.gui.controls import CLICKS, CDXUTControl
from d3d2gl.dxut.gui.elements import *
from d3d2gl.dxut.helpers import clamp
from d3d2gl.dxut.rectangles import Rect
from d3d2gl.dxut.state import state

_LEAST_THUMB = 8
_FIRST_REPEAT_SECONDS, _REPEAT_SECONDS = 0.33, 0.05


class CDXUTScrollBar(CDXUTControl):
    m_Type = DXUT_CONTROL_SCROLLBAR
    _start, _end, _position, _page = 0, 1, 0, 1
    _up = _down = _track = _thumb = Rect(0, 0, 0, 0)
    #: How far below the thumb's top it is held, while it is dragged.
    _grip = 0
    #: The step of the arrow that is held, and the time until it repeats.
    _arrow, _wait = 0, 0.0
    _mouse = POINT()

    def UpdateRects(self) -> None:
        super().UpdateRects()
        whole = self.m_rcBoundingBox
        self._up, self._down = whole.band(whole.top, whole.width), whole.band(whole.bottom - whole.width, whole.width)
        self._track = whole.inset(0, whole.width)
        self._place_thumb()

    @property
    def _hidden_rows(self) -> int:
        return max(self._end - self._start - self._page, 0)

    def _place_thumb(self) -> None:
        track = self._track
        if self._hidden_rows:
            height = max(track.height * self._page // (self._end - self._start), _LEAST_THUMB)
            down = int((self._position - self._start) * (track.height - height) / self._hidden_rows)
            self._thumb = track.band(track.top + down, height)
        else:
            self._thumb = track.band(self._thumb.top, 0)

    def GetTrackPos(self) -> int:
        return self._position

    def SetTrackPos(self, nPosition: int) -> None:
        """As on Windows, a list that is scrolled to its end shows one empty row."""
        self._position = clamp(nPosition, self._start, self._start + self._hidden_rows + bool(self._hidden_rows))
        self._place_thumb()

    def SetTrackRange(self, nStart: int, nEnd: int) -> None:
        self._start, self._end = nStart, nEnd
        self.Scroll(0)

    def GetPageSize(self) -> int:
        return self._page

    def SetPageSize(self, nPageSize: int) -> None:
        self._page = nPageSize
        self.Scroll(0)

    def Scroll(self, nDelta: int) -> None:
        self.SetTrackPos(self._position + nDelta)

    def ShowItem(self, nIndex: int) -> None:
        index = max(min(nIndex, self._end - 1), 0)
        self.SetTrackPos(clamp(self._position, index - self._page + 1, index))

    def _press(self, pt: POINT) -> bool:
        if self._up.holds(pt) or self._down.holds(pt):
            self._arrow, self._wait = -1 if self._up.holds(pt) else 1, _FIRST_REPEAT_SECONDS
            self.Scroll(self._arrow)
        elif self._thumb.holds(pt):
            self.m_bPressed, self._grip = True, pt.y - self._thumb.top
        elif self._track.holds(pt):
            self.Scroll((self._page - 1) * (-1 if pt.y < self._thumb.top else 1))
        else:
            return False
        capture(state.window)
        return True

    def _drag(self, y: int) -> None:
        travel, stops = max(self._track.height - self._thumb.height, 1), self._hidden_rows + 1
        down = clamp(y - self._grip - self._track.top, 0, travel)
        self._thumb = self._track.band(self._track.top + down, self._thumb.height)
        self._position = self._start + (down + travel // (2 * stops)) * stops // travel

    def HandleMouse(self, uMsg: int, pt: POINT, wParam: int, lParam: int) -> bool:
        self._mouse = pt
        if uMsg in CLICKS:
            return self._press(pt)
        if uMsg == WM_MOUSEMOVE and self.m_bPressed:
            self._drag(pt.y)
            return True
        if uMsg == WM_LBUTTONUP:
            self.m_bPressed, self._arrow = False, 0
            ReleaseCapture()
            self._place_thumb()
        return False

    def MsgProc(self, uMsg: int, wParam: int, lParam: int) -> bool:
        if uMsg == WM_CAPTURECHANGED:
            self.m_bPressed, self._arrow = False, 0
        return False

    def Render(self, fElapsedTime: float) -> None:
        if self._arrow and (self._up if self._arrow < 0 else self._down).holds(self._mouse):
            self._wait -= fElapsedTime
            if self._wait < 0:
                self._wait = _REPEAT_SECONDS
                self.Scroll(self._arrow)
        if self._hidden_rows:
            look, track, margin = self._state(), self._track, self.m_width // 4 + 1
            thumb = track.band(min(self._thumb.top, track.bottom - self._thumb.height), self._thumb.height)
            for index, rect in enumerate((track.inset(margin, 0), self._up, self._down, thumb.inset(margin, 0))):
                self._show(index, rect, look, fElapsedTime)
