"""Device contexts, which here only hold a font for ``D3DXCreateText`` and tell of the screen."""

from typing import Any

import d3d2gl
from d3d2gl import d3dx
from d3d2gl.win32 import handles
from d3d2gl.win32.com.structs import C_STRUCTS
from d3d2gl.win32.handles import gdi_objects
from d3d2gl.win32.system.exporting import *
from d3d2gl.window import display

_HORZRES, _VERTRES, _BITSPIXEL, _VREFRESH = 8, 10, 12, 116


def _new(target: Any) -> int:
    gdi_objects[handle := handles.new_handle()] = target
    return handle


#: All windows share it.
SCREEN = _new(d3dx.CreateCompatibleDC())


@export("user32", "", "GetWindowDC")
def GetDC(hwnd: Unread) -> int:
    return SCREEN


@export("user32")
def ReleaseDC(hwnd: Unread, context: Dword) -> bool:
    return context == SCREEN


@export("gdi32")
def CreateCompatibleDC(context: Unread) -> int:
    return _new(d3dx.CreateCompatibleDC())


@export("gdi32", "AW")
def CreateFont(
    height: Int, width: Int, escapement: Int, orientation: Int, weight: Int, italic: Int, underline: Int,
    strike_out: Int, charset: Int, precision: Int, clip_precision: Int, quality: Int, family: Int, face: Text,
) -> int:  # fmt: skip
    shape = height, width, escapement, orientation, weight, italic, underline, strike_out
    return _new(d3dx.CreateFont(*shape, charset, precision, clip_precision, quality, family, face))


@export("gdi32", "AW")
def CreateFontIndirect(description: Address, *, form: str) -> int:
    given = C_STRUCTS["LOGFONT" + form].from_address(description)
    return _new(d3dx.CreateFont(*(getattr(given, name) for name, _ in given._fields_)))


@export("gdi32")
def SelectObject(context: Dword, handle: Dword) -> int:
    if not isinstance(gdi_objects.get(handle), d3dx.LOGFONT):
        return handles.DECORATION
    previous = d3dx.SelectObject(handles.device_context_for(context), gdi_objects[handle])
    return next((key for key, each in list(gdi_objects.items()) if each is previous), handles.DECORATION)


@export("gdi32", "", "DeleteDC")
def DeleteObject(handle: Dword) -> bool:
    return handle in (handles.DECORATION, SCREEN) or gdi_objects.pop(handle, None) is not None


@export("gdi32")
def GetDeviceCaps(context: Unread, index: Int) -> int:
    if index in (_HORZRES, _VERTRES):
        return d3d2gl.GetSystemMetrics(d3d2gl.SM_CXSCREEN if index == _HORZRES else d3d2gl.SM_CYSCREEN)
    if index in (_BITSPIXEL, _VREFRESH):
        return 32 if index == _BITSPIXEL else display.desktop_mode().refresh_rate
    return d3dx.GetDeviceCaps(None, index)
