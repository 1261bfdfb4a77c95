"""Where windows are, how large, and whether they show; and the screen."""

import contextlib
import time
from ctypes import c_char, c_int16, c_uint32, c_wchar
from typing import Annotated, Any

import d3d2gl
from d3d2gl import POINT, RECT
from d3d2gl.win32 import errors, handles
from d3d2gl.win32.system.exporting import *
from d3d2gl.win32.system.queues import Hwnd, TopWindow, top_windows
from d3d2gl.win32.system.windows import client_size
from d3d2gl.window import display
from d3d2gl.window.codes import *
from d3d2gl.window.embedding import window_argument

Rect = Annotated[RECT, pointer_to(RECT)]
Point = Annotated[POINT, pointer_to(POINT)]
MONITORINFO = c_struct(c_uint32, RECT, RECT, c_uint32)
WINDOWPLACEMENT = c_struct(c_uint32, c_uint32, c_uint32, POINT, POINT, RECT)
#: The last field is the bits of a pixel, the width, the height, the flags and the frequency.
DEVMODE = {
    form: c_struct(letter * 32, c_uint32 * 7, c_int16 * 5, letter * 32, c_int16, c_uint32 * 5)
    for form, letter in (("A", c_char), ("W", c_wchar))
}
_USUAL_DPI = 96
_SPI_GETWORKAREA, _MONITORINFOF_PRIMARY, _THE_MONITOR = 0x30, 1, 1
#: In seconds
_LONGEST_WAIT = 0.25


def _screen() -> RECT:
    return RECT(0, 0, d3d2gl.GetSystemMetrics(SM_CXSCREEN), d3d2gl.GetSystemMetrics(SM_CYSCREEN))


def _any_window(handle: int) -> Any:
    """One from ``CreateWindowEx``, or a toolkit's such as pygame's or Tk's."""
    if top := top_windows.get(handle):
        return top.window
    if handle >= handles.FIRST_OF_TOOLKITS:
        with contextlib.suppress(d3d2gl.D3DError):
            return window_argument(handle, "hWnd")
    raise Failed(errors.ERROR_INVALID_WINDOW_HANDLE)


@export("user32", "", "ShowWindowAsync")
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
    return d3d2gl.CopyRect(rect, _screen() if handle == handles.DESKTOP else d3d2gl.GetClientRect(_any_window(handle)))


@export("user32")
def GetWindowRect(handle: Dword, rect: Rect) -> bool:
    """It lies at the frame's corner and has the client area's size, which is what ``MoveWindow`` takes."""
    GetClientRect(handle, rect)
    outer = rect if handle == handles.DESKTOP else d3d2gl.GetWindowRect(_any_window(handle))
    return d3d2gl.OffsetRect(rect, outer.left, outer.top)


@export("user32")
def GetWindowPlacement(top: Hwnd, placement: Annotated[Any, pointer_to(WINDOWPLACEMENT)]) -> bool:
    placement.f2 = SW_SHOWMINIMIZED if IsIconic(top) else SW_SHOWMAXIMIZED if IsZoomed(top) else SW_SHOWNORMAL
    return GetWindowRect(top.handle, placement.f5)


@export("user32")
def SetWindowPlacement(top: Hwnd, placement: Annotated[Any, pointer_to(WINDOWPLACEMENT)]) -> bool:
    ShowWindow(top, placement.f2)
    if IsIconic(top) or IsZoomed(top):
        return True
    rect = placement.f5
    return MoveWindow(top, rect.left, rect.top, rect.right - rect.left, rect.bottom - rect.top, True)


@export("user32", "", "AdjustWindowRectEx", "AdjustWindowRectExForDpi")
def AdjustWindowRect(rect: Rect, style: Unread, has_menu: Unread) -> bool:
    return True


@export("user32")
def ClientToScreen(handle: Dword, point: Point) -> bool:
    return bool(d3d2gl.ClientToScreen(_any_window(handle), point))


@export("user32")
def ScreenToClient(handle: Dword, point: Point) -> bool:
    return bool(d3d2gl.ScreenToClient(_any_window(handle), point))


@export("user32")
def MapWindowPoints(source: Dword, target: Dword, points: Address, count: Dword) -> int:
    start, end = (
        POINT() if each in (0, handles.DESKTOP) else d3d2gl.ClientToScreen(_any_window(each), POINT())
        for each in (source, target)
    )
    x, y = start.x - end.x, start.y - end.y
    for point in (POINT * count).from_address(points):
        point.x, point.y = point.x + x, point.y + y
    return d3d2gl.MAKELPARAM(x, y)


@export("user32")
def IsWindowVisible(top: Hwnd) -> bool:
    return top.window.visible


@export("user32")
def IsIconic(top: Hwnd) -> bool:
    return d3d2gl.IsIconic(top.window)


@export("user32")
def IsZoomed(top: Hwnd) -> bool:
    return d3d2gl.IsZoomed(top.window)


@export("user32", "", "GetSystemMetricsForDpi")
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
        raise errors.Unsupported(
            f"SystemParametersInfo: --win32 has only SPI_GETWORKAREA, and not the action {action:#x}"
        )
    return d3d2gl.CopyRect(pointer_to(RECT)(value, ""), _screen())


@export("user32", "AW")
def EnumDisplaySettings(device: Unread, index: Int, settings: Address, *, form: str) -> bool:
    """A negative index asks for the desktop's mode."""
    modes = [display.desktop_mode()] if index < 0 else display.display_modes()[index:]
    for width, height, refresh_rate in modes[:1]:
        DEVMODE[form].from_address(settings).f5[:] = 32, width, height, 0, refresh_rate
    return bool(modes)


@export("user32", "", "GetDpiForWindow")
def GetDpiForSystem() -> int:
    return round(_USUAL_DPI * display.monitor_scale() / display.pixels_per_unit())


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


@export("user32")
def CopyRect(result: Rect, source: Rect) -> bool:
    return d3d2gl.CopyRect(result, source)


@export("user32")
def IntersectRect(result: Rect, first: Rect, second: Rect) -> bool:
    return d3d2gl.IntersectRect(result, first, second)


@export("user32")
def UnionRect(result: Rect, first: Rect, second: Rect) -> bool:
    return d3d2gl.UnionRect(result, first, second)


@export("user32")
def EqualRect(first: Rect, second: Rect) -> bool:
    return d3d2gl.EqualRect(first, second)


@export("user32")
def IsRectEmpty(rect: Rect) -> bool:
    return d3d2gl.IsRectEmpty(rect)
