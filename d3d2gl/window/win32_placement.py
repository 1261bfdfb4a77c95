"""The Win32 calls that show, move and size a window."""

import ctypes

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Integer
from d3d2gl.api.arguments import integer
from d3d2gl.api.struct_base import window_behind
from d3d2gl.window import desktop
from d3d2gl.window.codes import *
from d3d2gl.window.win32 import own_window
from d3d2gl.window.window import MAX_SIDE, Window

__all__ = [
    "IsIconic",
    "IsProcessDPIAware",
    "IsWindow",
    "IsWindowVisible",
    "IsZoomed",
    "MoveWindow",
    "SetFocus",
    "SetForegroundWindow",
    "SetProcessDPIAware",
    "SetWindowPos",
    "ShowWindow",
    "UpdateWindow",
]

#: The size state that each command of ``ShowWindow`` asks for, and whether it activates the window.
_COMMANDS = {
    SW_SHOWNORMAL: (SIZE_RESTORED, True),
    SW_SHOWMINIMIZED: (SIZE_MINIMIZED, False),
    SW_SHOWMAXIMIZED: (SIZE_MAXIMIZED, True),
    SW_SHOWNOACTIVATE: (SIZE_RESTORED, False),
    SW_SHOW: (None, True),
    SW_MINIMIZE: (SIZE_MINIMIZED, False),
    SW_SHOWMINNOACTIVE: (SIZE_MINIMIZED, False),
    SW_SHOWNA: (None, False),
    SW_RESTORE: (SIZE_RESTORED, True),
    SW_SHOWDEFAULT: (SIZE_RESTORED, True),
    SW_FORCEMINIMIZE: (SIZE_MINIMIZED, False),
}


def _activate(window: Window) -> None:
    if not window.click_through:  # An overlay would take the keyboard from what it lies over.
        window.activate()


def ShowWindow(hWnd: Window, nCmdShow: Integer) -> bool:
    """Returns whether the window was visible."""
    window, command = own_window(hWnd), integer(nCmdShow, "nCmdShow")
    was_visible = window.visible
    if command == SW_HIDE:
        window.visible = False
    elif command in _COMMANDS:
        state, activates = _COMMANDS[command]
        window.visible = True
        if state is not None and state != window.size_state:
            window.size_state = state
        if activates:
            _activate(window)
    return was_visible


def SetWindowPos(
    hWnd: Window,
    hWndInsertAfter: Window | Integer | None,
    X: Integer,
    Y: Integer,
    cx: Integer,
    cy: Integer,
    uFlags: Integer,
) -> bool:
    """The rectangle includes the frame, as ``GetWindowRect``'s does. Of the order of windows, only topmost counts."""
    window, flags = own_window(hWnd), arguments.dword(uFlags, "uFlags")
    if not flags & SWP_NOZORDER and not isinstance(hWndInsertAfter, Window | None):
        after = ctypes.c_int32(integer(hWndInsertAfter, "hWndInsertAfter")).value  # ``HWND(-1)`` is unsigned.
        if after in (HWND_TOPMOST, HWND_NOTOPMOST, HWND_BOTTOM):
            window.topmost = after == HWND_TOPMOST
    left, top, right, bottom = window.borders
    if not flags & SWP_NOSIZE:
        size = integer(cx, "cx") - left - right, integer(cy, "cy") - top - bottom
        window.resize(*(min(max(side, 1), MAX_SIDE) for side in size))
    if not flags & SWP_NOMOVE:
        window.position = integer(X, "X") + left, integer(Y, "Y") + top
    if flags & SWP_HIDEWINDOW:
        window.visible = False
    elif flags & SWP_SHOWWINDOW and not window.visible:
        ShowWindow(window, SW_SHOWNA if flags & SWP_NOACTIVATE else SW_SHOW)
    return True


def MoveWindow(hWnd: Window, X: Integer, Y: Integer, nWidth: Integer, nHeight: Integer, bRepaint: Integer = 1) -> bool:
    """The rectangle includes the frame, as ``GetWindowRect``'s does."""
    return SetWindowPos(hWnd, None, X, Y, integer(nWidth, "nWidth"), integer(nHeight, "nHeight"), SWP_NOZORDER)


def UpdateWindow(hWnd: Window) -> bool:
    """``WM_PAINT`` comes from the next ``pump`` by itself, so there is nothing to do."""
    return own_window(hWnd).is_open


def SetForegroundWindow(hWnd: Window) -> bool:
    own_window(hWnd).activate()
    return True


def SetFocus(hWnd: Window) -> Window | None:
    """Returns the window that had the keyboard."""
    before = desktop.current.windows.get(desktop.current.focus_window)
    if arguments.optional(hWnd) is not None:
        own_window(hWnd).activate()
    return before


def IsWindow(hWnd: object) -> bool:
    """Whether this is a ``Window`` that has not been destroyed."""
    return isinstance(window := window_behind(hWnd), Window) and window.is_open


def IsWindowVisible(hWnd: Window) -> bool:
    return own_window(hWnd).visible and IsWindow(hWnd)


def IsIconic(hWnd: Window) -> bool:
    return own_window(hWnd).size_state == SIZE_MINIMIZED


def IsZoomed(hWnd: Window) -> bool:
    return own_window(hWnd).size_state == SIZE_MAXIMIZED


def SetProcessDPIAware() -> bool:
    """From now on, every size and place is in the monitor's pixels, and new windows are not enlarged."""
    desktop.current.is_dpi_aware = True
    return True


def IsProcessDPIAware() -> bool:
    return desktop.current.is_dpi_aware
