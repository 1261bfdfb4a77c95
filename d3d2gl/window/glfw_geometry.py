"""A GLFW window's size and place."""

import math
from typing import Any

import glfw

from d3d2gl.window import display
from d3d2gl.window.codes import SIZE_MAXIMIZED, SIZE_MINIMIZED, SIZE_RESTORED
from d3d2gl.window.desktop import Desktop


def nearest(value: float) -> int:
    """Halves go away from zero, as in Windows' ``MulDiv``, so that neither direction is favoured."""
    return int(value + math.copysign(0.5, value))


def desktop_scale() -> float:
    """GLFW's screen coordinates in one of the application's units, on the primary monitor."""
    counts_points = glfw.get_platform() in (glfw.PLATFORM_COCOA, glfw.PLATFORM_WAYLAND)
    return display.pixels_per_unit() / (display.monitor_scale() if counts_points else 1)


def on_screen(size: tuple[int, int], scale: float) -> tuple[int, int]:
    """In GLFW's screen coordinates. It is rounded down, as GLFW does, but a side as long as the screen's stays so."""
    screen = (round(side * desktop_scale() / display.pixels_per_unit()) for side in display.desktop_pixels())
    width, height = (
        whole if -scale / 2 < side * scale - whole <= scale / 2 else max(1, int(side * scale + 0.001))
        for side, whole in zip(size, screen, strict=True)
    )
    return width, height


class Geometry:
    """Three measures meet here: the framebuffer's pixels, GLFW's screen coordinates and the application's units.

    It is measured when something changes, so that a rendering thread can read it without calling GLFW.
    """

    def __init__(self, desktop: Desktop, size: tuple[int, int]) -> None:
        self._desktop = desktop
        self.pixels = self._screen = size
        self._content_scale = 1.0
        #: Wayland gives a window its scale only after its first frame. Until then the primary monitor's is expected.
        self._awaited_scale = display.monitor_scale() if glfw.get_platform() == glfw.PLATFORM_WAYLAND else 1.0
        self.fullscreen_size: tuple[int, int] | None = None
        self.state = SIZE_RESTORED
        self.origin, self.borders = (0, 0), (0, 0, 0, 0)

    def measure(self, handle: Any, *_: object) -> None:
        is_minimised, is_maximised = (glfw.get_window_attrib(handle, name) for name in (glfw.ICONIFIED, glfw.MAXIMIZED))
        self.state = SIZE_MINIMIZED if is_minimised else SIZE_MAXIMIZED if is_maximised else SIZE_RESTORED
        pixels, screen = glfw.get_framebuffer_size(handle), glfw.get_window_size(handle)
        if 0 not in pixels and 0 not in screen:  # Else it is minimised.
            self.pixels, self._screen, self._content_scale = pixels, screen, glfw.get_window_content_scale(handle)[0]
        if self._content_scale != 1:
            self._awaited_scale = 1.0

    def moved_to(self, x: int, y: int) -> None:
        scale = desktop_scale()
        self.origin = nearest(x / scale), nearest(y / scale)

    def locate(self, handle: Any) -> None:
        if glfw.get_platform() != glfw.PLATFORM_WAYLAND:  # It keeps positions secret.
            self.moved_to(*glfw.get_window_pos(handle))

    def measure_borders(self, handle: Any) -> None:
        left, top, right, bottom = (nearest(side / self.scale[0]) for side in glfw.get_window_frame_size(handle))
        self.borders = left, top, right, bottom

    @property
    def _pixels_per_unit(self) -> float:
        return 1 / self._awaited_scale if self._desktop.is_dpi_aware else self._content_scale

    @property
    def client(self) -> tuple[int, int]:
        return self.fullscreen_size or display.in_units(self.pixels, self._pixels_per_unit)

    @property
    def scale(self) -> tuple[float, float]:
        """GLFW's screen coordinates in one unit of the client area, across and down."""
        if self.fullscreen_size:
            return self._screen[0] / self.fullscreen_size[0], self._screen[1] / self.fullscreen_size[1]
        scale = self._pixels_per_unit * (self._screen[0] / self.pixels[0])
        return scale, scale
