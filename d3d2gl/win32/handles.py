"""The numbers by which the application knows windows and GDI's objects."""

import ctypes
import itertools
import sys
import weakref
from typing import Any

from d3d2gl.api.errors import invalid_call
from d3d2gl.window import Window

# Applications written for 32 bits keep handles in a `c_int`.
#: X11's ids start here.
FIRST_OF_TOOLKITS = 0x200000
#: What ``GetDesktopWindow`` gives. A device on it has no window.
DESKTOP = 0x10010
#: Icons, cursors, brushes and the like, which stand for nothing.
DECORATION = 0x10020
new_handle = itertools.count(0x10030, 2).__next__
_OBJ_FONT = 6

#: A destroyed window keeps its handle while a device holds it.
windows: weakref.WeakValueDictionary[int, Window] = weakref.WeakValueDictionary()
#: Device contexts and fonts.
gdi_objects: dict[int, Any] = {}


def window_for(handle: int) -> Window | int | None:
    """Any handle but ours is a toolkit's, or on Windows the system's."""
    handle &= 0xFFFFFFFF
    return windows.get(handle, handle) if handle and (handle != DESKTOP or sys.platform == "win32") else None


def handle_of(window: Window | int | None) -> int:
    if isinstance(window, Window):
        return next((handle for handle, each in list(windows.items()) if each is window), 0)
    return window or 0


def device_context_for(handle: int) -> Any:
    """On Windows the context is the system's, and its font stands for it."""
    if sys.platform == "win32":
        from d3d2gl.d3dx import LOGFONT

        gdi32, font = ctypes.WinDLL("gdi32"), LOGFONT()
        selected = gdi32.GetCurrentObject(ctypes.c_void_p(handle), _OBJ_FONT)
        if gdi32.GetObjectW(ctypes.c_void_p(selected), ctypes.sizeof(font), ctypes.byref(font)):
            return font
    if handle & 0xFFFFFFFF not in gdi_objects:
        raise invalid_call(f"hDC is {handle:#x}, which is no context from CreateCompatibleDC or GetDC")
    return gdi_objects[handle & 0xFFFFFFFF]
