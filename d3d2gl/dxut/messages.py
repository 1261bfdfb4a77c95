"""The window's procedure, and the state of the keys that it keeps."""

from collections.abc import Callable
from typing import Any

from d3d2gl import *
from d3d2gl.dxut.devices import DXUTToggleFullScreen, draw_frame, follow_window, update_cursor
from d3d2gl.dxut.helpers import key_code
from d3d2gl.dxut.state import DXUTPause, on_key, on_message, on_mouse, state

KEY_MESSAGES = WM_KEYDOWN, WM_SYSKEYDOWN, WM_KEYUP, WM_SYSKEYUP
MOUSE_MESSAGES = range(WM_MOUSEMOVE, WM_XBUTTONDBLCLK + 1)
#: In the order of the mouse callback's arguments.
_BUTTON_FLAGS = {
    VK_LBUTTON: MK_LBUTTON, VK_RBUTTON: MK_RBUTTON, VK_MBUTTON: MK_MBUTTON, VK_XBUTTON1: MK_XBUTTON1,
    VK_XBUTTON2: MK_XBUTTON2,
}  # fmt: skip


def mouse_point(hWnd: Window | None, uMsg: int, lParam: int) -> POINT:
    """In the client area, also for the wheel's message, which has the screen's coordinates."""
    point = MAKEPOINTS(lParam)
    return ScreenToClient(hWnd, point) if hWnd and uMsg == WM_MOUSEWHEEL else point


def is_repeat(lParam: int) -> bool:
    return bool(HIWORD(lParam) & KF_REPEAT)


def _note_input(hWnd: Window, uMsg: int, wParam: int, lParam: int) -> None:
    if uMsg in KEY_MESSAGES:
        is_down = uMsg in (WM_KEYDOWN, WM_SYSKEYDOWN)
        (state.keys.add if is_down else state.keys.discard)(wParam)
        on_key(wParam, is_down, bool(HIWORD(lParam) & KF_ALTDOWN))
    elif uMsg in MOUSE_MESSAGES and (uMsg != WM_MOUSEMOVE or state.reports_mouse_moves):
        state.mouse_flags, point = LOWORD(wParam), mouse_point(hWnd, uMsg, lParam)
        wheel = GET_WHEEL_DELTA_WPARAM(wParam) if uMsg == WM_MOUSEWHEEL else 0
        on_mouse(*map(DXUTIsMouseButtonDown, _BUTTON_FLAGS), wheel, point.x, point.y)


def DXUTStaticWndProc(hWnd: Window, uMsg: int, wParam: int, lParam: int) -> int:
    _note_input(hWnd, uMsg, wParam, lParam)
    answer = on_message(hWnd, uMsg, wParam, lParam)
    if isinstance(answer, tuple) and answer[1]:
        return int(answer[0] or 0)
    if uMsg == WM_SIZE:
        if state.is_minimised != (wParam == SIZE_MINIMIZED):
            state.is_minimised = not state.is_minimised
            DXUTPause(state.is_minimised, state.is_minimised)
        follow_window()
    elif uMsg == WM_PAINT and state.rendering_pauses and not (state.is_minimised or state.is_changing_device):
        draw_frame()
    elif uMsg == WM_ACTIVATEAPP:
        state.is_active = bool(wParam)
    elif uMsg == WM_DESTROY:
        state.window = None
    elif (uMsg, wParam) == (WM_KEYDOWN, VK_ESCAPE) and state.escape_quits:
        SendMessage(hWnd, WM_CLOSE, 0, 0)
    elif (uMsg, wParam) == (WM_KEYDOWN, VK_PAUSE) and state.pause_pauses:
        DXUTPause(not state.time_pauses, False)
    elif (uMsg, wParam) == (WM_SYSKEYDOWN, VK_RETURN) and state.alt_enter_toggles and state.device:
        if HIWORD(lParam) & KF_ALTDOWN and not is_repeat(lParam):
            DXUTToggleFullScreen()
    return DefWindowProc(hWnd, uMsg, wParam, lParam)


def DXUTSetCallbackMouse(
    pCallback: Callable[[bool, bool, bool, bool, bool, int, int, int, Any], object] | None,
    bIncludeMouseMove: bool = False,
    pUserContext: object = None,
) -> None:
    on_mouse.set(pCallback, pUserContext)
    state.reports_mouse_moves = bIncludeMouseMove


def DXUTSetHotkeyHandling(
    bAltEnterToToggleFullscreen: bool = True, bEscapeToQuit: bool = True, bPauseToToggleTimePause: bool = True
) -> None:
    state.alt_enter_toggles, state.escape_quits = bAltEnterToToggleFullscreen, bEscapeToQuit
    state.pause_pauses = bPauseToToggleTimePause


def DXUTSetCursorSettings(bShowCursorWhenFullScreen: bool = False, bClipCursorWhenFullScreen: bool = False) -> None:
    """The cursor is never kept from other monitors."""
    state.shows_cursor_in_full_screen = bShowCursorWhenFullScreen
    update_cursor()


def DXUTIsKeyDown(vKey: int | str) -> bool:
    """``"W"`` does for a letter."""
    key = key_code(vKey)
    if VK_LSHIFT <= key <= VK_RMENU:  # Messages do not tell left from right.
        return GetAsyncKeyState(key) < 0
    return DXUTIsMouseButtonDown(key) or key in state.keys


def DXUTWasKeyPressed(vKey: int | str) -> bool:
    """Whether it is down, and was not in the last frame."""
    return key_code(vKey) in state.keys - state.keys_last_frame


def DXUTIsMouseButtonDown(vButton: int) -> bool:
    return bool(state.mouse_flags & _BUTTON_FLAGS.get(vButton, 0))


def DXUTIsActive() -> bool:
    return state.is_active
