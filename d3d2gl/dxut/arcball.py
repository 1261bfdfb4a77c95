"""Turning things with the mouse."""

import math
from typing import TYPE_CHECKING

from d3d2gl import *
from d3d2gl.d3dx import *

if TYPE_CHECKING:
    from d3d2gl.api.aliases import Numbers

MOUSE_LEFT_BUTTON, MOUSE_MIDDLE_BUTTON, MOUSE_RIGHT_BUTTON, MOUSE_WHEEL = 1, 2, 4, 8
#: The ``MOUSE_*`` button of each message.
DOWNS = {WM_LBUTTONDOWN: MOUSE_LEFT_BUTTON, WM_MBUTTONDOWN: MOUSE_MIDDLE_BUTTON, WM_RBUTTONDOWN: MOUSE_RIGHT_BUTTON}
RELEASES = {WM_LBUTTONUP: MOUSE_LEFT_BUTTON, WM_MBUTTONUP: MOUSE_MIDDLE_BUTTON, WM_RBUTTONUP: MOUSE_RIGHT_BUTTON}
PRESSES = DOWNS | dict(zip((WM_LBUTTONDBLCLK, WM_MBUTTONDBLCLK, WM_RBUTTONDBLCLK), DOWNS.values(), strict=True))


def inverse(matrix: D3DXMATRIX) -> D3DXMATRIX:
    return D3DXMatrixInverse(matrix) or D3DXMatrixIdentity()


def rotation_of(matrix: D3DXMATRIX) -> D3DXMATRIX:
    """Without the translation, and with the axes square again: many small turns would add up their errors."""
    x = D3DXVec3Normalize(matrix[0:3])
    y = D3DXVec3Normalize(D3DXVec3Cross(matrix[8:11], x))
    return D3DXMATRIX(*x, 0, *y, 0, *D3DXVec3Cross(x, y), 0, 0, 0, 0, 1)


class CD3DArcBall:
    def __init__(self) -> None:
        self.Reset()
        self._offset = self._last_mouse = (0, 0)
        self._grabbed = D3DXVECTOR3()
        window = GetForegroundWindow()
        self.SetWindow(*window.client_size if window else (640, 480))

    def Reset(self) -> None:
        self._turn_at_grab = self._turn = D3DXQuaternionIdentity()
        self._translation = self._last_translation = D3DXMatrixIdentity()
        self._is_dragged = False
        self._radius = self._translation_radius = 1.0

    def SetTranslationRadius(self, fRadiusTranslation: float) -> None:
        self._translation_radius = fRadiusTranslation

    def SetWindow(self, nWidth: int, nHeight: int, fRadius: float = 0.9) -> None:
        self._width, self._height, self._radius = max(nWidth, 1), max(nHeight, 1), fRadius

    def SetOffset(self, nX: int, nY: int) -> None:
        self._offset = nX, nY

    def _on_ball(self, nX: int, nY: int) -> D3DXVECTOR3:
        x = -(nX - self._offset[0] - self._width // 2) / (self._radius * self._width / 2)
        y = (nY - self._offset[1] - self._height // 2) / (self._radius * self._height / 2)
        reach = math.hypot(x, y)
        return D3DXVECTOR3(x / reach, y / reach, 0) if reach > 1 else D3DXVECTOR3(x, y, math.sqrt(1 - reach**2))

    @staticmethod
    def QuatFromBallPoints(vFrom: "Numbers", vTo: "Numbers") -> D3DXQUATERNION:
        return D3DXQUATERNION(*D3DXVec3Cross(vFrom, vTo), D3DXVec3Dot(vFrom, vTo))

    def OnBegin(self, nX: int, nY: int) -> None:
        if 0 <= nX - self._offset[0] < self._width and 0 <= nY - self._offset[1] < self._height:
            self._is_dragged, self._turn_at_grab, self._grabbed = True, self._turn, self._on_ball(nX, nY)

    def OnMove(self, nX: int, nY: int) -> None:
        if self._is_dragged:
            self._turn = self._turn_at_grab * self.QuatFromBallPoints(self._grabbed, self._on_ball(nX, nY))

    def OnEnd(self) -> None:
        self._is_dragged = False

    def HandleMessages(self, hWnd: Window | None, uMsg: int, wParam: int, lParam: int) -> int:
        x, y = GET_X_LPARAM(lParam), GET_Y_LPARAM(lParam)
        if uMsg in PRESSES:
            capture(hWnd)
            if PRESSES[uMsg] == MOUSE_LEFT_BUTTON:
                self.OnBegin(x, y)
            else:
                self._last_mouse = x, y
        elif uMsg in RELEASES or uMsg == WM_CAPTURECHANGED:
            ReleaseCapture()
            if uMsg in (WM_LBUTTONUP, WM_CAPTURECHANGED):
                self.OnEnd()
        elif uMsg != WM_MOUSEMOVE:
            return FALSE
        elif wParam & MK_LBUTTON:
            self.OnMove(x, y)
        elif wParam & (MK_RBUTTON | MK_MBUTTON):
            right = (x - self._last_mouse[0]) * self._translation_radius / self._width
            up = (self._last_mouse[1] - y) * self._translation_radius / self._height
            step = (2 * right, 2 * up, 0.0) if wParam & MK_RBUTTON else (0.0, 0.0, 5 * up)
            self._last_translation, self._last_mouse = D3DXMatrixTranslation(*step), (x, y)
            self._translation *= self._last_translation
        return TRUE

    def GetRotationMatrix(self) -> D3DXMATRIX:
        return D3DXMatrixRotationQuaternion(self._turn)

    def GetTranslationMatrix(self) -> D3DXMATRIX:
        return D3DXMATRIX(self._translation)

    def GetTranslationDeltaMatrix(self) -> D3DXMATRIX:
        return D3DXMATRIX(self._last_translation)

    def IsBeingDragged(self) -> bool:
        return self._is_dragged

    def GetQuatNow(self) -> D3DXQUATERNION:
        return D3DXQUATERNION(self._turn)

    def SetQuatNow(self, q: "Numbers") -> None:
        self._turn = D3DXQUATERNION(q)


def capture(window: Window | None) -> None:
    """Messages may also be given without a window, as a test does."""
    if window:
        SetCapture(window)


class Turntable:
    """Adds up an arcball's turns, each as it looked from the view of its time."""

    def __init__(self) -> None:
        self.ball = CD3DArcBall()
        self.clear()

    def clear(self) -> None:
        self.rotation = self._ball_before = D3DXMatrixIdentity()

    def follow(self, view: D3DXMATRIX) -> None:
        now = self.ball.GetRotationMatrix()
        self.rotation = rotation_of(self.rotation * view * inverse(self._ball_before) * now * inverse(view))
        self._ball_before = now
