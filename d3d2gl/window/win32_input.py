"""The Win32 calls that Direct3D applications make on the keyboard and the mouse."""

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null, Struct
from d3d2gl.api.arguments import integer
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.structs import POINT
from d3d2gl.window import desktop
from d3d2gl.window.codes import WM_CAPTURECHANGED
from d3d2gl.window.keys import with_sides
from d3d2gl.window.message_queue import DOUBLE_CLICK_TIME
from d3d2gl.window.win32 import ClientToScreen, SendMessage, given_back, own_window
from d3d2gl.window.window import Window

__all__ = [
    "GetAsyncKeyState",
    "GetCapture",
    "GetCursorPos",
    "GetDoubleClickTime",
    "GetKeyState",
    "GetKeyboardState",
    "ReleaseCapture",
    "SetCapture",
    "SetCursorPos",
    "ShowCursor",
]

_KEY_IS_DOWN = -0x8000  # The sign bit of a SHORT, so that both `& 0x8000` and `< 0` work


def _key(value: int | str, name: str) -> int:
    is_character = isinstance(value, str) and len(value) == 1 and value.isascii()
    return ord(str(value).upper()) if is_character else integer(value, name)


def GetAsyncKeyState(vKey: int | str) -> int:
    """Bit 15: the key or mouse button is down. Bit 0: it went down since the last call. ``"A"`` does for a letter."""
    key, state = _key(vKey, "vKey"), desktop.current
    state.poll()
    was_struck = bool(with_sides(key) & state.keys_struck)
    state.keys_struck -= with_sides(key)
    return _KEY_IS_DOWN * state.keys.is_down(key) | was_struck


def GetKeyState(nVirtKey: int | str) -> int:
    """As of the message that is being handled, or else of the last ``pump``. Bit 15: down. Bit 0: toggled on."""
    key, keys = _key(nVirtKey, "nVirtKey"), desktop.current.keys_at_message
    return -0x80 * keys.is_down(key) | (key in keys.toggled)  # Windows sets bit 7 too, and applications test it.


def GetKeyboardState(lpKeyState: Data | Null = None) -> bytes:
    """``GetKeyState`` of all 256 keys, with bit 7 for down. It is also written into the buffer, if one is given."""
    state = bytes(GetKeyState(key) & 0x81 for key in range(256))
    if arguments.optional(lpKeyState) is not None:
        view = arguments.writable(lpKeyState, "lpKeyState")
        if len(view) < len(state):
            raise invalid_call(f"lpKeyState has {len(view)} bytes; it must have {len(state)}")
        view[: len(state)] = state
    return state


def GetCursorPos(lpPoint: Struct | Null = None) -> POINT:
    """Returns where on the screen the application's windows last saw the mouse, and fills ``lpPoint`` if given."""
    window = desktop.current.poll()
    return given_back(ClientToScreen(window, window.mouse_position) if window else POINT(0, 0), lpPoint, "lpPoint")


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
    state.update_cursor()
    return state.cursor_count


def GetCapture() -> Window | None:
    return desktop.current.windows.get(desktop.current.capture_window)


def _pass_capture(window: Window | None) -> Window | None:
    previous = GetCapture()
    desktop.current.capture_window = id(window) if window else 0
    if previous and previous is not window:
        SendMessage(previous, WM_CAPTURECHANGED)
    return previous


def SetCapture(hWnd: Window) -> Window | None:
    """The window gets the mouse's messages, also from the other windows. Returns the one that had them."""
    return _pass_capture(None if arguments.optional(hWnd) is None else own_window(hWnd))


def ReleaseCapture() -> None:
    _pass_capture(None)


def GetDoubleClickTime() -> int:
    return DOUBLE_CLICK_TIME
