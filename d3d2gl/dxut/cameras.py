"""The camera that walks, and the one that circles a model."""

import math
from abc import ABC, abstractmethod
from ctypes import c_float
from typing import TYPE_CHECKING

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.dxut.arcball import *
from d3d2gl.dxut.rectangles import Rect, as_rect
from d3d2gl.dxut.state import state

if TYPE_CHECKING:
    from d3d2gl.api.aliases import Numbers, Struct

CAM_STRAFE_LEFT, CAM_STRAFE_RIGHT, CAM_MOVE_FORWARD, CAM_MOVE_BACKWARD, CAM_MOVE_UP, CAM_MOVE_DOWN = range(6)
CAM_RESET, CAM_CONTROLDOWN, CAM_UNKNOWN = 6, 7, 0xFF

_KEYS = {
    CAM_STRAFE_LEFT: (VK_LEFT, ord("A"), VK_NUMPAD4),
    CAM_STRAFE_RIGHT: (VK_RIGHT, ord("D"), VK_NUMPAD6),
    CAM_MOVE_FORWARD: (VK_UP, ord("W"), VK_NUMPAD8),
    CAM_MOVE_BACKWARD: (VK_DOWN, ord("S"), VK_NUMPAD2),
    CAM_MOVE_UP: (VK_PRIOR, ord("E"), VK_NUMPAD9),
    CAM_MOVE_DOWN: (VK_NEXT, ord("Q"), VK_NUMPAD3),
    CAM_RESET: (VK_HOME,),
    CAM_CONTROLDOWN: (VK_CONTROL,),
}
_UP, _AHEAD = (0, 1, 0), (0, 0, 1)
_SLOW_FRAME = 1 / 8


class CBaseCamera(ABC):
    """A subclass has ``m_vEye``, ``m_vLookAt``, ``m_mView`` and ``m_mProj``, and may override ``MapKey``."""

    def __init__(self) -> None:
        self._keys: set[int] = set()
        self._buttons = self._wheel = 0
        self._cursor = GetCursorPos()
        self._mouse_step, self._smoothing_frames, self._recentres_cursor = D3DXVECTOR2(), 2, False
        self._drag_rect: Rect | None = None
        self._velocity = self._slowing = D3DXVECTOR3()
        self._glide_seconds = self._glide_left = 0.0
        self._pitch_sign, self._can_move, self._can_rise = 1, True, True
        self._clips, self._least, self._most = False, D3DXVECTOR3(-1, -1, -1), D3DXVECTOR3(1, 1, 1)
        self.SetScalers()
        CBaseCamera.SetViewParams(self, (0, 0, 0), _AHEAD)
        CBaseCamera.SetProjParams(self, D3DX_PI / 4, 1.0, 1.0, 1000.0)

    @abstractmethod
    def FrameMove(self, fElapsedTime: float) -> None: ...

    def SetViewParams(self, pvEyePt: "Numbers", pvLookatPt: "Numbers") -> None:
        self._home = D3DXVECTOR3(pvEyePt), D3DXVECTOR3(pvLookatPt)
        self.m_vEye, self.m_vLookAt = D3DXVECTOR3(pvEyePt), D3DXVECTOR3(pvLookatPt)
        x, y, z = self.m_vLookAt - self.m_vEye
        self._yaw, self._pitch = math.atan2(x, z), -math.atan2(y, math.hypot(x, z))
        up = _UP if x or z else (0, 0, math.copysign(1, -y))  # Straight down, the world's up gives no direction.
        self.m_mView = D3DXMatrixLookAtLH(self.m_vEye, self.m_vLookAt, up)

    def SetProjParams(self, fFOV: float, fAspect: float, fNearPlane: float, fFarPlane: float) -> None:
        self._near, self._far = fNearPlane, fFarPlane
        self.m_mProj = D3DXMatrixPerspectiveFovLH(fFOV, fAspect, fNearPlane, fFarPlane)

    def Reset(self) -> None:
        self.SetViewParams(*self._home)

    def MapKey(self, nKey: int) -> int:
        return next((action for action, keys in _KEYS.items() if nKey in keys), CAM_UNKNOWN)

    def HandleMessages(self, hWnd: Window | None, uMsg: int, wParam: int, lParam: int) -> int:
        if uMsg in (WM_KEYDOWN, WM_KEYUP) and (action := self.MapKey(wParam)) != CAM_UNKNOWN:
            (self._keys.add if uMsg == WM_KEYDOWN else self._keys.discard)(action)
        elif uMsg == WM_SYSKEYUP:  # A key that is let go while Alt is held
            self._keys.discard(self.MapKey(wParam))
        elif uMsg in PRESSES:
            if not self._drag_rect or self._drag_rect.holds(MAKEPOINTS(lParam)):
                self._buttons |= PRESSES[uMsg]
            capture(hWnd)
            self._cursor = GetCursorPos()
            return TRUE
        elif uMsg in RELEASES or uMsg == WM_CAPTURECHANGED and self._buttons:
            self._buttons &= ~RELEASES.get(uMsg, self._buttons)
            if not self._buttons:
                ReleaseCapture()
        elif uMsg == WM_MOUSEWHEEL:
            self._wheel += GET_WHEEL_DELTA_WPARAM(wParam)
        return FALSE

    def _read_mouse(self) -> D3DXVECTOR2:
        """How far to turn in this frame."""
        before, self._cursor = self._cursor, GetCursorPos()
        step = D3DXVECTOR2(self._cursor.x - before.x, self._cursor.y - before.y)
        if self._recentres_cursor and (window := GetFocus()):
            self._cursor = ClientToScreen(window, POINT(*(side // 2 for side in window.client_size)))
            SetCursorPos(self._cursor.x, self._cursor.y)
        self._mouse_step += (step - self._mouse_step) / self._smoothing_frames
        return self._mouse_step * self._turning_speed

    def _stride(self, seconds: float) -> D3DXVECTOR3:
        """How far the keys move the camera in this frame, along its own axes."""
        left, right, forward, backward, up, down = (self._can_move and key in self._keys for key in range(6))
        push = D3DXVec3Normalize((right - left, (up - down) * self._can_rise, forward - backward)) * self._speed
        if any(push) or not self._glide_seconds:
            self._velocity, self._glide_left = push, self._glide_seconds
            self._slowing = push / (self._glide_seconds or 1)
        elif self._glide_left > 0:
            # The last step overshoots a little, as on Windows. In a slow frame that would throw the camera backwards.
            self._velocity -= self._slowing * (seconds if seconds < _SLOW_FRAME else min(seconds, self._glide_left))
            # In single precision, so that the glide ends in the frame that it does on Windows.
            self._glide_left = c_float(c_float(self._glide_left).value - c_float(seconds).value).value
        else:
            self._velocity = D3DXVECTOR3()
        return self._velocity * seconds

    def _bounded(self, point: D3DXVECTOR3) -> D3DXVECTOR3:
        return D3DXVec3Minimize(D3DXVec3Maximize(point, self._least), self._most) if self._clips else point

    def SetDragRect(self, rc: "Struct") -> None:
        self._drag_rect = as_rect(rc)

    def SetInvertPitch(self, bInvertPitch: bool) -> None:
        self._pitch_sign = -1 if bInvertPitch else 1

    def SetDrag(self, bMovementDrag: bool, fTotalDragTimeToZero: float = 0.25) -> None:
        self._glide_seconds = fTotalDragTimeToZero if bMovementDrag else 0.0

    def SetEnableYAxisMovement(self, bEnableYAxisMovement: bool) -> None:
        self._can_rise = bool(bEnableYAxisMovement)

    def SetEnablePositionMovement(self, bEnablePositionMovement: bool) -> None:
        self._can_move = bool(bEnablePositionMovement)

    def SetClipToBoundary(
        self, bClipToBoundary: bool, pvMinBoundary: "Numbers | None" = None, pvMaxBoundary: "Numbers | None" = None
    ) -> None:
        self._clips = bClipToBoundary
        self._least = self._least if pvMinBoundary is None else D3DXVECTOR3(pvMinBoundary)
        self._most = self._most if pvMaxBoundary is None else D3DXVECTOR3(pvMaxBoundary)

    def SetScalers(self, fRotationScaler: float = 0.01, fMoveScaler: float = 5.0) -> None:
        self._turning_speed, self._speed = fRotationScaler, fMoveScaler

    def SetNumberOfFramesToSmoothMouseData(self, nFrames: int) -> None:
        self._smoothing_frames = nFrames if nFrames > 0 else self._smoothing_frames

    def SetResetCursorAfterMove(self, bResetCursorAfterMove: bool) -> None:
        self._recentres_cursor = bResetCursorAfterMove

    def GetViewMatrix(self) -> D3DXMATRIX:
        return D3DXMATRIX(self.m_mView)

    def GetProjMatrix(self) -> D3DXMATRIX:
        return D3DXMATRIX(self.m_mProj)

    def GetEyePt(self) -> D3DXVECTOR3:
        return D3DXVECTOR3(self.m_vEye)

    def GetLookAtPt(self) -> D3DXVECTOR3:
        return D3DXVECTOR3(self.m_vLookAt)

    def GetNearClip(self) -> float:
        return self._near

    def GetFarClip(self) -> float:
        return self._far

    def IsBeingDragged(self) -> bool:
        return bool(self._buttons)

    def IsMouseLButtonDown(self) -> bool:
        return bool(self._buttons & MOUSE_LEFT_BUTTON)

    def IsMouseMButtonDown(self) -> bool:
        return bool(self._buttons & MOUSE_MIDDLE_BUTTON)

    def IsMouseRButtonDown(self) -> bool:
        return bool(self._buttons & MOUSE_RIGHT_BUTTON)


class CFirstPersonCamera(CBaseCamera):
    def __init__(self) -> None:
        super().__init__()
        self.SetRotateButtons(True, True, True)

    def SetRotateButtons(
        self, bLeft: bool, bMiddle: bool, bRight: bool, bRotateWithoutButtonDown: bool = False
    ) -> None:
        self._turning_buttons = sum(
            mask for mask, on in zip(DOWNS.values(), (bLeft, bMiddle, bRight), strict=True) if on
        )
        self._always_turns = bRotateWithoutButtonDown

    def FrameMove(self, fElapsedTime: float) -> None:
        if state.is_initialised and state.clock.IsStopped():  # One can walk round a scene that is paused.
            fElapsedTime = 1 / state.fps if state.fps else 0.0
        if CAM_RESET in self._keys:
            self.Reset()
        if self._buttons & self._turning_buttons or self._always_turns:
            turn = self._read_mouse()
            self._yaw += turn.x
            self._pitch = min(max(self._pitch + turn.y * self._pitch_sign, -math.pi / 2), math.pi / 2)
        facing = D3DXMatrixRotationYawPitchRoll(self._yaw, self._pitch, 0)
        walking = facing if self._can_rise else D3DXMatrixRotationY(self._yaw)
        self.m_vEye = self._bounded(self.m_vEye + D3DXVec3TransformNormal(self._stride(fElapsedTime), walking))
        self.m_vLookAt = self.m_vEye + D3DXVec3TransformNormal(_AHEAD, facing)
        self.m_mView = D3DXMatrixTranslation(*-self.m_vEye) * D3DXMatrixTranspose(facing)

    def GetWorldMatrix(self) -> D3DXMATRIX:
        return inverse(self.m_mView)

    def GetWorldRight(self) -> D3DXVECTOR3:
        return D3DXVECTOR3(self.m_mView[0:12:4])

    def GetWorldUp(self) -> D3DXVECTOR3:
        return D3DXVECTOR3(self.m_mView[1:12:4])

    def GetWorldAhead(self) -> D3DXVECTOR3:
        return D3DXVECTOR3(self.m_mView[2:12:4])


class CModelViewerCamera(CBaseCamera):
    _radius: float
    _least_radius: float
    _most_radius: float
    #: Whether the matrices have to be worked out again.
    _is_stale: bool

    def __init__(self) -> None:
        super().__init__()
        self._model, self._view_ball = Turntable(), CD3DArcBall()
        self._world = self._facing = D3DXMatrixIdentity()
        self._centre, self._can_move, self._carries_model = D3DXVECTOR3(), False, False
        self.SetRadius()
        self.SetButtonMasks()

    def SetViewParams(self, pvEyePt: "Numbers", pvLookatPt: "Numbers") -> None:
        super().SetViewParams(pvEyePt, pvLookatPt)
        self.SetViewQuat(D3DXQuaternionRotationMatrix(self.m_mView))
        self.SetRadius(D3DXVec3Length(self.m_vLookAt - self.m_vEye))

    def Reset(self) -> None:
        super().Reset()
        self._world = self._facing = D3DXMatrixIdentity()
        self._model.clear()
        self._model.ball.Reset()
        self._view_ball.Reset()

    def HandleMessages(self, hWnd: Window | None, uMsg: int, wParam: int, lParam: int) -> int:
        super().HandleMessages(hWnd, uMsg, wParam, lParam)
        place = GET_X_LPARAM(lParam), GET_Y_LPARAM(lParam)
        for ball, buttons in (self._model.ball, self._model_buttons), (self._view_ball, self._view_buttons):
            if PRESSES.get(uMsg, 0) & buttons:
                ball.OnBegin(*place)
            elif uMsg == WM_MOUSEMOVE:
                ball.OnMove(*place)
            elif RELEASES.get(uMsg, 0) & buttons or uMsg == WM_CAPTURECHANGED:
                ball.OnEnd()
        self._is_stale |= WM_MOUSEMOVE <= uMsg <= WM_MOUSEWHEEL
        return FALSE

    def FrameMove(self, fElapsedTime: float) -> None:
        if CAM_RESET in self._keys:
            self.Reset()
        if not (self._is_stale or self._keys or self._glide_left > 0):
            return
        if self._zoom_buttons == MOUSE_WHEEL:
            self._radius *= 1 - 0.1 * self._wheel / WHEEL_DELTA
        self._radius = max(min(self._radius, self._most_radius), self._least_radius)
        self._is_stale, self._wheel = False, 0

        before, self._facing = self._facing, inverse(self._view_ball.GetRotationMatrix())
        self.m_vLookAt = self._bounded(
            self.m_vLookAt + D3DXVec3TransformNormal(self._stride(fElapsedTime), self._facing)
        )
        self.m_vEye = self.m_vLookAt - D3DXVec3TransformNormal(_AHEAD, self._facing) * self._radius
        self.m_mView = D3DXMatrixLookAtLH(self.m_vEye, self.m_vLookAt, D3DXVec3TransformNormal(_UP, self._facing))

        self._model.follow(self.m_mView)
        if self._carries_model and self._view_ball.IsBeingDragged() and CAM_CONTROLDOWN not in self._keys:
            self._model.rotation *= inverse(before) * self._facing
        place = D3DXMatrixTranslation(*self.m_vLookAt)
        self._world = D3DXMatrixTranslation(*-self._centre) * self._model.rotation * place

    def SetDragRect(self, rc: "Struct") -> None:
        self._drag_rect = rect = as_rect(rc)
        self._model.ball.SetOffset(rect.left, rect.top)
        self._view_ball.SetOffset(rect.left, rect.top)
        self.SetWindow(rect.width, rect.height)

    def SetWindow(self, nWidth: int, nHeight: int, fArcballRadius: float = 0.9) -> None:
        self._model.ball.SetWindow(nWidth, nHeight, fArcballRadius)
        self._view_ball.SetWindow(nWidth, nHeight, fArcballRadius)

    def SetButtonMasks(
        self, nRotateModelButtonMask: int = MOUSE_LEFT_BUTTON, nZoomButtonMask: int = MOUSE_WHEEL,
        nRotateCameraButtonMask: int = MOUSE_RIGHT_BUTTON,
    ) -> None:  # fmt: skip
        self._model_buttons, self._view_buttons = nRotateModelButtonMask or 0, nRotateCameraButtonMask or 0
        self._zoom_buttons = nZoomButtonMask

    def SetAttachCameraToModel(self, bEnable: bool = False) -> None:
        self._carries_model = bEnable

    def SetRadius(self, fDefaultRadius: float = 5.0, fMinRadius: float = 1.0, fMaxRadius: float = math.inf) -> None:
        self._radius, self._least_radius, self._most_radius = fDefaultRadius, fMinRadius, fMaxRadius
        self._is_stale = True

    def SetModelCenter(self, vModelCenter: "Numbers") -> None:
        self._centre, self._is_stale = D3DXVECTOR3(vModelCenter), True

    def SetLimitPitch(self, bLimitPitch: bool) -> None:
        """It has no effect in Microsoft's either."""

    def SetViewQuat(self, q: "Numbers") -> None:
        self._view_ball.SetQuatNow(q)
        self._is_stale = True

    def SetWorldQuat(self, q: "Numbers") -> None:
        self._model.ball.SetQuatNow(q)
        self._is_stale = True

    def SetWorldMatrix(self, mWorld: "Numbers") -> None:
        """It lasts until the next ``FrameMove``."""
        self._world, self._is_stale = D3DXMATRIX(mWorld), True

    def GetWorldMatrix(self) -> D3DXMATRIX:
        return D3DXMATRIX(self._world)
