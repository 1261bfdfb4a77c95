"""The primary monitor's modes, or those of a virtual monitor where there is none."""

import functools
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
    desktop_mode: Mode
    modes: list[Mode]


_USUAL_RATE = 60
_USUAL_SIZES = [
    (640, 480), (720, 480), (720, 576), (800, 600), (1024, 768), (1152, 864), (1280, 720), (1280, 768), (1280, 800),
    (1280, 960), (1280, 1024), (1366, 768), (1440, 900), (1600, 900), (1680, 1050), (1920, 1080),
]  # fmt: skip
_USUAL_MODES = [Mode(*size, _USUAL_RATE) for size in _USUAL_SIZES]
_VIRTUAL_MONITOR = _Monitor(_USUAL_MODES[-1], _USUAL_MODES)


def _system_modes() -> list[tuple[int, int, int]]:
    """The present mode, then all that the monitor has."""
    if sys.platform == "darwin":  # There GLFW may only be called on the main thread.
        from d3d2gl.wsi.quartz import monitor_modes
    else:
        load_glfw()
        from d3d2gl.window.glfw_window import monitor_modes
    return monitor_modes()


@functools.cache  # A later look would see a full-screen device's mode as the desktop's.
def _real_monitor() -> _Monitor:
    try:
        modes = [Mode(width, height, rate or _USUAL_RATE) for width, height, rate in _system_modes()]
    except (D3DError, ImportError):
        modes = []
    if not modes:
        return _VIRTUAL_MONITOR
    # Programs count on 640x480 and the like, which many monitors no longer list. A window stretches them.
    stretched = [mode for mode in _USUAL_MODES if mode.width <= modes[0].width and mode.height <= modes[0].height]
    return _Monitor(modes[0], sorted({*modes, *stretched}))


def _monitor() -> _Monitor:
    return _real_monitor() if may_have_display() and not desktop.current.is_virtual else _VIRTUAL_MONITOR


def desktop_mode() -> Mode:
    return _monitor().desktop_mode


def display_modes() -> list[Mode]:
    """In ascending order."""
    return list(_monitor().modes)
