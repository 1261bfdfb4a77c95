"""The Win32 calls that Direct3D applications make on their window and the screen."""

from typing import Any, TypeVar

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Hwnd, Null, Struct, Text
from d3d2gl.api.arguments import integer
from d3d2gl.api.errors import wrong_type
from d3d2gl.api.struct_base import window_behind
from d3d2gl.api.structs import POINT, RECT
from d3d2gl.window import desktop, display
from d3d2gl.window.codes import *
from d3d2gl.window.embedding import window_argument
from d3d2gl.window.host import HostWindow
from d3d2gl.window.message_queue import DOUBLE_CLICK_SIDE
from d3d2gl.window.messages import MSG
from d3d2gl.window.window import Window

__all__ = [
    "ClientToScreen",
    "DefWindowProc",
    "DestroyWindow",
    "GetActiveWindow",
    "GetClientRect",
    "GetFocus",
    "GetForegroundWindow",
    "GetSystemMetrics",
    "GetWindowRect",
    "PostMessage",
    "PostQuitMessage",
    "ScreenToClient",
    "SendMessage",
    "SetWindowText",
]

_S = TypeVar("_S", RECT, POINT)

#: ``Window`` takes its client area's size, so the frame's metrics are zero, for applications that add them to it.
_METRICS = {
    **dict.fromkeys((SM_CXICON, SM_CYICON, SM_CXCURSOR, SM_CYCURSOR), 32),
    **dict.fromkeys((SM_CXDOUBLECLK, SM_CYDOUBLECLK, SM_CXDRAG, SM_CYDRAG), DOUBLE_CLICK_SIDE),
    **dict.fromkeys((SM_MOUSEPRESENT, SM_MOUSEWHEELPRESENT, SM_CMONITORS), 1),
    SM_CMOUSEBUTTONS: 5,
}


def own_window(value: object) -> Window:
    if not isinstance(window := window_behind(value), Window):
        raise wrong_type("hWnd", "a Window", value)
    return window


def given_back(result: _S, target: Struct | Null, name: str) -> _S:
    """A result is returned, and also written to C's out parameter if that was passed."""
    if arguments.optional(target) is not None:
        arguments.fill(target, result, name)
    return result


def _any_window(value: object) -> HostWindow:
    if window := window_argument(value, "hWnd"):
        return window
    raise wrong_type("hWnd", "a Window or a toolkit's native handle", None)


def _move_point(window: object, value: Any, sign: int) -> POINT:
    left, top = _any_window(window).origin
    given = arguments.structure(POINT, value, "lpPoint")
    point = POINT(given.x + sign * left, given.y + sign * top)
    return given_back(point, None if isinstance(value, (tuple, list)) else value, "lpPoint")


def ClientToScreen(hWnd: Hwnd, lpPoint: Struct) -> POINT:
    """Converts a ``POINT`` in place, as in C, and returns the result."""
    return _move_point(hWnd, lpPoint, 1)


def ScreenToClient(hWnd: Hwnd, lpPoint: Struct) -> POINT:
    """Converts a ``POINT`` in place, as in C, and returns the result."""
    return _move_point(hWnd, lpPoint, -1)


def GetClientRect(hWnd: Hwnd, lpRect: Struct | Null = None) -> RECT:
    """Returns the rectangle, and fills ``lpRect`` if that is given."""
    return given_back(RECT(0, 0, *_any_window(hWnd).client_size), lpRect, "lpRect")


def GetWindowRect(hWnd: Hwnd, lpRect: Struct | Null = None) -> RECT:
    """As ``GetClientRect``, but in screen coordinates, with the title bar and the frame."""
    window = _any_window(hWnd)
    (x, y), (width, height), (left, top, right, bottom) = window.origin, window.client_size, window.borders
    return given_back(RECT(x - left, y - top, x + width + right, y + height + bottom), lpRect, "lpRect")


def _screen_size() -> tuple[int, int]:
    for window in list(desktop.current.windows.values()):
        if window.is_fullscreen:
            return window.client_size
    mode = display.desktop_mode()
    return mode.width, mode.height


def GetSystemMetrics(nIndex: int) -> int:
    """Zero for what does not exist, as on Windows."""
    index = integer(nIndex, "nIndex")
    if index in (SM_CXSCREEN, SM_CXFULLSCREEN, SM_CXVIRTUALSCREEN):
        return _screen_size()[0]
    if index in (SM_CYSCREEN, SM_CYFULLSCREEN, SM_CYVIRTUALSCREEN):
        return _screen_size()[1]
    return _METRICS.get(index, 0)


def GetFocus() -> Window | None:
    """None while another application has the keyboard."""
    return desktop.current.windows.get(desktop.current.focus_window)


GetActiveWindow = GetForegroundWindow = GetFocus


def SetWindowText(hWnd: Window, lpString: Text) -> None:
    own_window(hWnd).title = arguments.string(lpString, "lpString")


def DestroyWindow(hWnd: Window) -> None:
    own_window(hWnd).destroy()


def _parameter(value: int | None, name: str) -> int:
    return 0 if value is None else integer(value, name)


def _message(Msg: int, wParam: int, lParam: int) -> MSG:
    return MSG(integer(Msg, "Msg"), wParam=_parameter(wParam, "wParam"), lParam=_parameter(lParam, "lParam"))


def PostMessage(hWnd: Window, Msg: int, wParam: int = 0, lParam: int = 0) -> None:
    """As on Windows, a posted key does not count as pressed. ``Window.post`` makes it so."""
    window, message = own_window(hWnd), _message(Msg, wParam, lParam)
    if message.message == WM_QUIT:
        PostQuitMessage(message.wParam)
    else:
        window.queue.append(message)


def SendMessage(hWnd: Window, Msg: int, wParam: int = 0, lParam: int = 0) -> Any:
    """Calls the window's procedure. A window without one gets the message from its next ``pump``."""
    window, message = own_window(hWnd), _message(Msg, wParam, lParam)
    if not window.procedure:
        window.queue.append(message)
    return window.send(message)


def DefWindowProc(hWnd: Window, Msg: int, wParam: int = 0, lParam: int = 0) -> int:
    """Destroys the window for ``WM_CLOSE``. The system has seen to everything else."""
    return own_window(hWnd).handle_by_default(integer(Msg, "Msg"))


def PostQuitMessage(nExitCode: int = 0) -> None:
    """Makes the next ``pump`` return False."""
    desktop.current.quit_code = integer(nExitCode, "nExitCode")
