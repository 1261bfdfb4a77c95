"""A visible GLFW window."""

import atexit
import math
import time
import weakref
from typing import Any

import glfw
import numpy as np
from numpy.typing import NDArray

from d3d2gl.window.display import desktop_mode
from d3d2gl.window.glfw_input import forward_input
from d3d2gl.window.glfw_window import GlfwWindow, abandoned, destroy_abandoned, errors_expected
from d3d2gl.window.messages import MessageQueue

_FRESH_INPUT_SECONDS = 0.02


class _Geometry:
    """Three units meet here: the framebuffer's pixels, GLFW's screen coordinates and the program's client units.

    It is measured when something changes, so that a rendering thread can read it without calling GLFW.
    """

    def __init__(self, dpi_aware: bool, size: tuple[int, int]) -> None:
        self._dpi_aware = dpi_aware
        self.pixels = self._screen = self.client = size
        self.fullscreen_size: tuple[int, int] | None = None

    def measure(self, handle: Any, *_: object) -> None:
        pixels, screen = glfw.get_framebuffer_size(handle), glfw.get_window_size(handle)
        if 0 in pixels or 0 in screen:  # Minimised
            return
        scale = 1.0 if self._dpi_aware else glfw.get_window_content_scale(handle)[0]
        # GLFW rounds the scaled size down, so rounding up gives back the size that was asked for.
        width, height = (math.ceil(side / scale - 0.001) for side in pixels)
        self.pixels, self._screen, self.client = pixels, screen, self.fullscreen_size or (width, height)

    def to_client(self, x: float, y: float) -> tuple[int, int]:
        return math.floor(x * self.client[0] / self._screen[0]), math.floor(y * self.client[1] / self._screen[1])

    def to_screen(self, x: int, y: int) -> tuple[float, float]:
        return x * self._screen[0] / self.client[0], y * self._screen[1] / self.client[1]


class GlfwFrame:
    """GLFW's callbacks hold only the geometry and the queue, so a window that the program drops is collected."""

    def __init__(self, size: tuple[int, int], title: str, resizable: bool, dpi_aware: bool, queue: MessageQueue):
        geometry = self._geometry = _Geometry(dpi_aware, size)
        hints = {glfw.RESIZABLE: resizable, glfw.SCALE_TO_MONITOR: True}
        self._window = GlfwWindow(size, title, hints, lambda: geometry.pixels)
        self._abandon = weakref.finalize(self, abandoned.append, self._window)
        self.drawable = self._window.drawable
        handle = self._handle = self._window.handle
        self._windowed_area: tuple[int, ...] = (0, 0, *size)
        self._cursor: Any = None
        self._polled_at = 0.0
        glfw.set_framebuffer_size_callback(handle, geometry.measure)
        glfw.set_window_content_scale_callback(handle, geometry.measure)
        forward_input(handle, queue, geometry.to_client)
        glfw.show_window(handle)
        geometry.measure(handle)
        queue.move_mouse(*geometry.to_client(*glfw.get_cursor_pos(handle)))

    def client_size(self) -> tuple[int, int]:
        return self._geometry.client

    def origin(self) -> tuple[int, int]:
        with errors_expected():  # Wayland keeps positions secret, and GLFW then says (0, 0).
            x, y = glfw.get_window_pos(self._handle)
        return x, y

    def poll(self, at_once: bool) -> None:
        now = time.monotonic()
        if at_once or (now - self._polled_at > _FRESH_INPUT_SECONDS and self._window.is_on_own_thread):
            self._polled_at = now
            destroy_abandoned()
            glfw.poll_events()

    def resize(self, width: int, height: int) -> None:
        screen_width, screen_height = self._geometry.to_screen(width, height)
        glfw.set_window_size(self._handle, max(1, int(screen_width)), max(1, int(screen_height)))
        self._geometry.measure(self._handle)

    def set_title(self, title: str) -> None:
        glfw.set_window_title(self._handle, title)

    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None:
        desktop_mode()  # Remembers it before it changes
        if not self._geometry.fullscreen_size:
            self._windowed_area = (*self.origin(), *glfw.get_window_size(self._handle))
            atexit.register(self.leave_fullscreen)  # X11 would keep the mode.
        self._geometry.fullscreen_size = (width, height)
        self._place(glfw.get_primary_monitor() or None, (0, 0, width, height), refresh_rate or glfw.DONT_CARE)

    def leave_fullscreen(self) -> None:
        if self._geometry.fullscreen_size:
            atexit.unregister(self.leave_fullscreen)
            self._geometry.fullscreen_size = None
            self._place(None, self._windowed_area, glfw.DONT_CARE)

    def _place(self, monitor: Any, area: tuple[int, ...], refresh_rate: int) -> None:
        glfw.set_window_monitor(self._handle, monitor, *area, refresh_rate)
        self._geometry.measure(self._handle)

    def set_cursor_image(self, rgba: NDArray[np.uint8], hot_x: int, hot_y: int) -> None:
        height, width = rgba.shape[:2]
        self._replace_cursor(glfw.create_cursor((width, height, rgba.tolist()), hot_x, hot_y))

    def _replace_cursor(self, cursor: Any) -> None:
        glfw.set_cursor(self._handle, cursor)
        if self._cursor:
            glfw.destroy_cursor(self._cursor)
        self._cursor = cursor

    def show_cursor(self, visible: bool) -> None:
        glfw.set_input_mode(self._handle, glfw.CURSOR, glfw.CURSOR_NORMAL if visible else glfw.CURSOR_HIDDEN)

    def move_cursor(self, x: int, y: int) -> None:
        with errors_expected():  # Wayland does not let programs move it.
            glfw.set_cursor_pos(self._handle, *self._geometry.to_screen(x, y))

    def destroy(self) -> None:
        if self._window.is_on_own_thread:
            self.leave_fullscreen()
            self._replace_cursor(None)
        self._abandon()
        destroy_abandoned()
