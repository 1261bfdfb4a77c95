"""A GLFW window's size and place."""

import math
from typing import Any

import glfw

from d3d2gl.window.codes import SIZE_MAXIMIZED, SIZE_MINIMIZED, SIZE_RESTORED


class Geometry:
    """Three units meet here: the framebuffer's pixels, GLFW's screen coordinates and the program's client units.

    It is measured when something changes, so that a rendering thread can read it without calling GLFW.
    """

    def __init__(self, dpi_aware: bool, size: tuple[int, int]) -> None:
        self._dpi_aware = dpi_aware
        self.pixels = self._screen = self.client = size
        self.fullscreen_size: tuple[int, int] | None = None
        self.state = SIZE_RESTORED
        self.origin, self.borders = (0, 0), (0, 0, 0, 0)

    def measure(self, handle: Any, *_: object) -> None:
        is_minimised, is_maximised = (glfw.get_window_attrib(handle, name) for name in (glfw.ICONIFIED, glfw.MAXIMIZED))
        self.state = SIZE_MINIMIZED if is_minimised else SIZE_MAXIMIZED if is_maximised else SIZE_RESTORED
        pixels, screen = glfw.get_framebuffer_size(handle), glfw.get_window_size(handle)
        if 0 in pixels or 0 in screen:  # Minimised
            return
        scale = 1.0 if self._dpi_aware else glfw.get_window_content_scale(handle)[0]
        # GLFW rounds the scaled size down, so rounding up gives back the size that was asked for.
        width, height = (math.ceil(side / scale - 0.001) for side in pixels)
        self.pixels, self._screen, self.client = pixels, screen, self.fullscreen_size or (width, height)

    def locate(self, handle: Any) -> None:
        if glfw.get_platform() != glfw.PLATFORM_WAYLAND:  # It keeps positions secret.
            self.origin = glfw.get_window_pos(handle)

    def to_client(self, x: float, y: float) -> tuple[int, int]:
        return math.floor(x * self.client[0] / self._screen[0]), math.floor(y * self.client[1] / self._screen[1])

    def to_screen(self, x: int, y: int) -> tuple[float, float]:
        return x * self._screen[0] / self.client[0], y * self._screen[1] / self.client[1]
