"""The Win32 calls that Direct3D programs make on their window, keyboard and mouse."""

from d3d2gl.api.arguments import integer, structure
from d3d2gl.api.errors import wrong_type
from d3d2gl.api.structs import POINT, RECT
from d3d2gl.window import desktop
from d3d2gl.window.messages import EITHER_SIDE
from d3d2gl.window.window import Window

__all__ = [
    "ClientToScreen",
    "DestroyWindow",
    "GetAsyncKeyState",
    "GetClientRect",
    "GetCursorPos",
    "PostQuitMessage",
    "ScreenToClient",
    "SetCursorPos",
    "SetWindowText",
    "ShowCursor",
]

_KEY_IS_DOWN = -0x8000  # The sign bit of a SHORT, so that both `& 0x8000` and `< 0` work


def _window(value: object) -> Window:
    if not isinstance(value, Window):
        raise wrong_type("hWnd", "a Window", value)
    return value


def _polled_window() -> Window | None:
    """On Windows the keys and the mouse can be read without a message loop."""
    if window := desktop.current.window_with_mouse():
        window.poll()
    return window


def GetAsyncKeyState(vKey: int | str) -> int:
    """Bit 15: the key or mouse button is down. Bit 0: it went down since the last call. ``"A"`` does for a letter."""
    key = ord(vKey.upper()) if isinstance(vKey, str) and len(vKey) == 1 and vKey.isascii() else integer(vKey, "vKey")
    _polled_window()
    keys, state = {key, *EITHER_SIDE.get(key, ())}, desktop.current
    was_struck = bool(keys & state.keys_struck)
    state.keys_struck -= keys
    return (_KEY_IS_DOWN if keys & state.keys_down else 0) | was_struck


def GetCursorPos() -> POINT:
    """The screen coordinates at which one of the program's windows last saw the mouse."""
    window = _polled_window()
    return ClientToScreen(window, window.mouse_position) if window else POINT(0, 0)


def SetCursorPos(X: int, Y: int) -> None:
    x, y = integer(X, "X"), integer(Y, "Y")
    if window := desktop.current.window_with_mouse():
        window.set_cursor_position(x, y)


def ShowCursor(bShow: bool) -> int:
    """Counts up or down, and returns the count. The cursor shows while that is not negative."""
    state = desktop.current
    state.cursor_count += 1 if integer(bShow, "bShow") else -1
    for window in state.windows.values():
        window.show_cursor(state.cursor_count >= 0)
    return state.cursor_count


def _move_point(window: Window, value: POINT | tuple[int, int], sign: int) -> POINT:
    left, top = _window(window).origin
    point = structure(POINT, value, "lpPoint")
    point.x += sign * left
    point.y += sign * top
    return point


def ClientToScreen(hWnd: Window, lpPoint: POINT | tuple[int, int]) -> POINT:
    """Converts a ``POINT`` in place, as in C, and returns it."""
    return _move_point(hWnd, lpPoint, 1)


def ScreenToClient(hWnd: Window, lpPoint: POINT | tuple[int, int]) -> POINT:
    """Converts a ``POINT`` in place, as in C, and returns it."""
    return _move_point(hWnd, lpPoint, -1)


def GetClientRect(hWnd: Window) -> RECT:
    return RECT(0, 0, *_window(hWnd).client_size)


def SetWindowText(hWnd: Window, lpString: str) -> None:
    _window(hWnd).title = lpString


def DestroyWindow(hWnd: Window) -> None:
    _window(hWnd).destroy()


def PostQuitMessage(nExitCode: int = 0) -> None:
    """Makes the next ``pump`` return False."""
    desktop.current.quit_code = integer(nExitCode, "nExitCode")
