"""The primary monitor's modes and scale, or those of a virtual monitor where there is none."""

import functools
import math
import sys
from typing import NamedTuple

from d3d2gl.api.errors import D3DError
from d3d2gl.window import desktop
from d3d2gl.window.systems import load_glfw, may_have_display


class Mode(NamedTuple):
    width: int
    height: int
    refresh_rate: int


class _Monitor(NamedTuple):
    #: The desktop's mode first, as the system counts them: in points on macOS, and elsewhere in pixels.
    modes: list[Mode]
    scale: float


_USUAL_RATE = 60
_USUAL_SIZES = [
    (640, 480), (720, 480), (720, 576), (800, 600), (1024, 768), (1152, 864), (1280, 720), (1280, 768), (1280, 800),
    (1280, 960), (1280, 1024), (1366, 768), (1440, 900), (1600, 900), (1680, 1050), (1920, 1080),
]  # fmt: skip
_VIRTUAL_MONITOR = _Monitor([Mode(*_USUAL_SIZES[-1], _USUAL_RATE)], 1.0)


def _ask_system() -> tuple[list[tuple[int, int, int]], float]:
    if sys.platform == "darwin":  # There GLFW may only be called on the main thread.
        from d3d2gl.wsi.quartz import primary_monitor
    elif sys.platform == "win32":  # There starting GLFW makes the process DPI-aware, under its toolkit's windows.
        from d3d2gl.wsi.gdi import primary_monitor
    else:
        load_glfw()
        from d3d2gl.window.glfw_window import primary_monitor
    return primary_monitor()


@functools.cache  # A later look would see a full-screen device's mode as the desktop's.
def _real_monitor() -> _Monitor:
    try:
        modes, scale = _ask_system()
    except (D3DError, ImportError):
        return _VIRTUAL_MONITOR
    known = [Mode(width, height, rate or _USUAL_RATE) for width, height, rate in modes]
    return _Monitor(known, scale) if known else _VIRTUAL_MONITOR


def _monitor() -> _Monitor:
    return _real_monitor() if may_have_display() and not desktop.current.is_virtual else _VIRTUAL_MONITOR


def monitor_scale() -> float:
    """1.5 at 150%."""
    return _monitor().scale


def pixels_per_unit() -> float:
    return 1.0 if desktop.current.is_dpi_aware else monitor_scale()


def in_units(pixels: tuple[float, float], scale: float) -> tuple[int, int]:
    """A window's scaled size was rounded down, so this rounds up. The screen's goes to the nearest, as on Windows."""
    width, height = (
        int(side / scale + 0.5) if side == whole else math.ceil(side / scale - 0.001)
        for side, whole in zip(pixels, desktop_pixels(), strict=True)
    )
    return width, height


def desktop_pixels() -> tuple[int, int]:
    (width, height, _), scale = _monitor().modes[0], monitor_scale() if sys.platform == "darwin" else 1
    return round(width * scale), round(height * scale)


def desktop_mode() -> Mode:
    """In the application's units."""
    return Mode(*in_units(desktop_pixels(), pixels_per_unit()), _monitor().modes[0].refresh_rate)


def display_modes() -> list[Mode]:
    """In ascending order. Applications count on 640x480 and the like, which a window stretches if the monitor won't."""
    width, height = desktop_pixels()
    usual = [Mode(*size, _USUAL_RATE) for size in _USUAL_SIZES if size[0] <= width and size[1] <= height]
    return sorted({*_monitor().modes, *usual, desktop_mode()})


def system_size(width: int, height: int) -> tuple[int, int]:
    """What to ask the system for, to fill the screen at this size. The desktop's own needs no change of mode."""
    return _monitor().modes[0][:2] if (width, height) == desktop_mode()[:2] else (width, height)
