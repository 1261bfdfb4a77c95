"""Where windows are, how large, and whether they show; and the screen."""

import time
from ctypes import c_uint32
from typing import Annotated, Any

import d3d2gl
from d3d2gl import POINT, RECT
from d3d2gl.win32 import errors, handles
from d3d2gl.win32.system.exporting import *
from d3d2gl.win32.system.queues import Hwnd, TopWindow, top_windows
from d3d2gl.win32.system.windows import client_size
from d3d2gl.window.codes import *

Rect = Annotated[RECT, pointer_to(RECT)]
Point = Annotated[POINT, pointer_to(POINT)]
MONITORINFO = c_struct(c_uint32, RECT, RECT, c_uint32)
_SPI_GETWORKAREA, _MONITORINFOF_PRIMARY, _THE_MONITOR = 0x30, 1, 1
#: In seconds
_LONGEST_WAIT = 0.25


def _screen() -> RECT:
    return RECT(0, 0, d3d2gl.GetSystemMetrics(SM_CXSCREEN), d3d2gl.GetSystemMetrics(SM_CYSCREEN))


@export("user32")
def ShowWindow(top: Hwnd, command: Int) -> bool:
    was_visible = d3d2gl.ShowWindow(top.window, command)
    top.catch_up()
    return was_visible


def _resize(top: TopWindow, size: tuple[int, int]) -> None:
    """Applications read the size back at once, so this waits a moment for the window manager to grant a new one."""
    window, deadline = top.window, time.monotonic() + _LONGEST_WAIT * (size != top.requested_size)
    top.requested_size = size
    if window.is_fullscreen and not window.borderless and size != window.client_size:
        window.leave_fullscreen()  # Applications restore their window first, and reset the device to its size.
    window.resize(*size)
    while window.client_size != size and not window.is_fullscreen and time.monotonic() < deadline:
        time.sleep(0.002)
        window.poll()


@export("user32")
def SetWindowPos(top: Hwnd, after: Int, x: Int, y: Int, width: Int, height: Int, flags: Dword) -> bool:
    if not flags & SWP_NOSIZE:
        _resize(top, client_size(width, height))
    d3d2gl.SetWindowPos(top.window, after, x, y, 0, 0, flags | SWP_NOSIZE)
    top.catch_up()
    return True


@export("user32")
def MoveWindow(top: Hwnd, x: Int, y: Int, width: Int, height: Int, repaint: Unread) -> bool:
    return SetWindowPos(top, 0, x, y, width, height, SWP_NOZORDER)


@export("user32")
def GetClientRect(handle: Dword, rect: Rect) -> bool:
    if handle != handles.DESKTOP and handle not in top_windows:
        raise Failed(errors.ERROR_INVALID_WINDOW_HANDLE)
    return d3d2gl.CopyRect(rect, d3d2gl.GetClientRect(top.window) if (top := top_windows.get(handle)) else _screen())


@export("user32")
def GetWindowRect(handle: Dword, rect: Rect) -> bool:
    """It lies at the frame's corner and has the client area's size, which is what ``MoveWindow`` takes."""
    GetClientRect(handle, rect)
    outer = d3d2gl.GetWindowRect(top.window) if (top := top_windows.get(handle)) else rect
    return d3d2gl.OffsetRect(rect, outer.left, outer.top)


@export("user32", "", "AdjustWindowRectEx")
def AdjustWindowRect(rect: Rect, style: Unread, has_menu: Unread) -> bool:
    return True


@export("user32")
def ClientToScreen(top: Hwnd, point: Point) -> bool:
    return bool(d3d2gl.ClientToScreen(top.window, point))


@export("user32")
def ScreenToClient(top: Hwnd, point: Point) -> bool:
    return bool(d3d2gl.ScreenToClient(top.window, point))


@export("user32")
def IsWindowVisible(top: Hwnd) -> bool:
    return top.window.visible


@export("user32")
def IsIconic(top: Hwnd) -> bool:
    return d3d2gl.IsIconic(top.window)


@export("user32")
def IsZoomed(top: Hwnd) -> bool:
    return d3d2gl.IsZoomed(top.window)


@export("user32")
def GetSystemMetrics(index: Int) -> int:
    return d3d2gl.GetSystemMetrics(index)


@export("user32", "", "MonitorFromPoint", "MonitorFromRect")
def MonitorFromWindow(where: Unread, flags: Unread) -> int:
    return _THE_MONITOR


@export("user32", "AW")
def GetMonitorInfo(monitor: Unread, info: Address) -> bool:
    given: Any = MONITORINFO.from_address(info)
    given.f1, given.f2, given.f3 = _screen(), _screen(), _MONITORINFOF_PRIMARY
    return True


@export("user32", "AW")
def SystemParametersInfo(action: Dword, parameter: Unread, value: Unread, flags: Unread) -> bool:
    if action != _SPI_GETWORKAREA:
        raise OSError(f"SystemParametersInfo: --win32 has only SPI_GETWORKAREA, and not the action {action:#x}")
    return d3d2gl.CopyRect(pointer_to(RECT)(value, ""), _screen())


@export("user32")
def SetProcessDPIAware() -> bool:
    return d3d2gl.SetProcessDPIAware()


@export("user32")
def SetProcessDpiAwarenessContext(context: Int) -> bool:
    return context in (-1, -5) or d3d2gl.SetProcessDPIAware()  # Those two are the unaware ones.


@export("shcore")
def SetProcessDpiAwareness(level: Int) -> None:
    if level:
        d3d2gl.SetProcessDPIAware()


@export("user32")
def SetRect(rect: Rect, left: Int, top: Int, right: Int, bottom: Int) -> bool:
    return d3d2gl.SetRect(rect, left, top, right, bottom)


@export("user32")
def OffsetRect(rect: Rect, x: Int, y: Int) -> bool:
    return d3d2gl.OffsetRect(rect, x, y)


@export("user32")
def InflateRect(rect: Rect, x: Int, y: Int) -> bool:
    return d3d2gl.InflateRect(rect, x, y)


@export("user32")
def PtInRect(rect: Rect, point: Point) -> bool:
    return d3d2gl.PtInRect(rect, point)
