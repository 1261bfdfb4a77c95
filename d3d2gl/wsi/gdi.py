"""The primary monitor's modes and scale on Windows. Asking leaves the process's DPI awareness as it is."""

import ctypes
import itertools
import struct

from d3d2gl.wsi.library import Library

_ENUM_CURRENT_SETTINGS, _LOGPIXELSX, _SM_CXSCREEN, _USUAL_DPI = -1, 88, 0, 96
#: Of a ``DEVMODEW``: its size, bits per pixel, width, height and frequency.
_DEVMODE = struct.Struct("<68xH98x3I4xI32x")

_user, _gdi = Library("user32"), Library("gdi32")


def _mode(index: int) -> tuple[int, int, int] | None:
    """In true pixels, whatever the process's awareness."""
    mode = ctypes.create_string_buffer(_DEVMODE.pack(_DEVMODE.size, 0, 0, 0, 0), _DEVMODE.size)
    if not _user("EnumDisplaySettingsW", "pip:i")(None, index, mode):
        return None
    _, _, width, height, rate = _DEVMODE.unpack(mode.raw)
    return width, height, rate if rate > 1 else 0  # 1 means the hardware's default.


def _scale(width_in_pixels: int) -> float:
    """An aware process is told the true DPI. Any other is told 96, and of a smaller screen."""
    dc = _user("GetDC", "p:p")(None)
    dpi: int = _gdi("GetDeviceCaps", "pi:i")(dc, _LOGPIXELSX)
    _user("ReleaseDC", "pp:i")(None, dc)
    width: int = _user("GetSystemMetrics", "i:i")(_SM_CXSCREEN)
    return round(dpi * width_in_pixels / width) / _USUAL_DPI if dpi and width else 1.0


def primary_monitor() -> tuple[list[tuple[int, int, int]], float]:
    """The present mode and then all that the monitor has, and its scale. There are no modes without a monitor."""
    if not (present := _mode(_ENUM_CURRENT_SETTINGS)):
        return [], 1.0
    return [present, *filter(None, itertools.takewhile(bool, map(_mode, itertools.count())))], _scale(present[0])
