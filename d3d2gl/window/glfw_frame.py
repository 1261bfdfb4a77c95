"""A visible GLFW window."""

import functools
import operator
import time
import weakref
from collections import deque
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec

import glfw
import numpy as np
from numpy.typing import NDArray

from d3d2gl import process, wsi
from d3d2gl.window import display
from d3d2gl.window.codes import SIZE_MAXIMIZED, SIZE_MINIMIZED, WM_MOVE
from d3d2gl.window.frames import Style
from d3d2gl.window.glfw_geometry import Geometry, desktop_scale, nearest, on_screen
from d3d2gl.window.glfw_input import forward_input
from d3d2gl.window.glfw_mouse import Mouse
from d3d2gl.window.glfw_window import GlfwWindow, abandoned, destroy_abandoned, errors_expected, start
from d3d2gl.window.message_queue import MessageQueue
from d3d2gl.window.messages import MSG

_FRESH_INPUT_SECONDS = 0.002
_P = ParamSpec("_P")


def _on_own_thread(method: Callable[Concatenate[Any, _P], None]) -> Callable[Concatenate[Any, _P], None]:
    """macOS aborts if another thread calls GLFW, and Windows can hang. So its calls wait for the next poll."""

    @functools.wraps(method)
    def call(frame: "GlfwFrame", /, *arguments: _P.args, **named: _P.kwargs) -> None:
        frame._waiting.append(lambda frame: method(frame, *arguments, **named))
        frame._catch_up()

    return call


def _attributes(style: Style) -> dict[int, bool]:
    return {
        glfw.RESIZABLE: style.resizable,
        glfw.DECORATED: not style.borderless,
        glfw.FLOATING: style.topmost,
        glfw.MOUSE_PASSTHROUGH: style.click_through,
    }


class GlfwFrame:
    """GLFW's callbacks hold nothing that holds this, so a window that the application drops is collected."""

    def __init__(
        self, size: tuple[int, int], position: tuple[int, int] | None, title: str, style: Style, queue: MessageQueue
    ) -> None:
        start()
        display.desktop_mode()  # Remembers it before it can change, and spares other threads from asking GLFW
        geometry = self._geometry = Geometry(queue.desktop, size)
        is_aware = queue.desktop.is_dpi_aware
        hints: dict[int, int] = {
            **_attributes(style),
            glfw.TRANSPARENT_FRAMEBUFFER: style.transparent,
            glfw.SCALE_TO_MONITOR: not is_aware,
            glfw.FOCUS_ON_SHOW: False,
        }
        self._window = GlfwWindow(
            on_screen(size, desktop_scale()) if is_aware else size, title, hints, lambda: geometry.pixels
        )
        self._abandon = weakref.finalize(self, abandoned.append, self._window)
        self.drawable = self._window.drawable
        handle = self._handle = self._window.handle
        self._waiting: deque[Callable[[GlfwFrame], None]] = deque()
        self._windowed_area: tuple[int, ...] | None = None
        self._polled_at = 0.0
        self._style = style._replace(visible=False, opacity=1.0)

        def on_move(_: Any, x: int, y: int) -> None:
            geometry.moved_to(x, y)
            queue.post(MSG(WM_MOVE, x=geometry.origin[0], y=geometry.origin[1]))

        glfw.set_window_pos_callback(handle, on_move)
        glfw.set_framebuffer_size_callback(handle, geometry.measure)
        glfw.set_window_content_scale_callback(handle, geometry.measure)
        glfw.set_window_iconify_callback(handle, geometry.measure)
        glfw.set_window_maximize_callback(handle, geometry.measure)
        forward_input(handle, queue)
        if position:
            self.move(*position)
        if any(map(operator.eq, size, display.desktop_mode())):  # GLFW's own scaling may miss the screen's edge.
            geometry.measure(handle)
            self.resize(*size)
        self.set_style(style)
        geometry.locate(handle)
        self._mouse = Mouse(handle, geometry, queue)

    @property
    def is_lost(self) -> bool:
        return not self._window.exists

    @property
    def is_shown(self) -> bool:
        return self._style.visible and not self.is_lost

    @property
    def _may_call_glfw(self) -> bool:
        return self._window.is_on_own_thread and self._window.exists

    def _catch_up(self) -> None:
        while self._waiting and self._may_call_glfw:
            with wsi.windows_locked():
                self._waiting.popleft()(self)

    def client_size(self) -> tuple[int, int]:
        return self._geometry.client

    def size_state(self) -> int:
        return self._geometry.state

    def origin(self) -> tuple[int, int]:
        if self._may_call_glfw:
            self._geometry.locate(self._handle)
        return self._geometry.origin

    def borders(self) -> tuple[int, int, int, int]:
        if self._may_call_glfw:
            self._geometry.measure_borders(self._handle)
        return self._geometry.borders

    def poll(self, at_once: bool) -> None:
        now = time.monotonic()
        if (at_once or now - self._polled_at > _FRESH_INPUT_SECONDS) and self._may_call_glfw:
            self._polled_at = now
            destroy_abandoned()
            self._catch_up()
            with wsi.windows_locked():
                glfw.poll_events()
            if self._style.click_through:
                self._mouse.locate()  # No events tell of it.
            self._mouse.report_return()
            self._mouse.measure_motion()

    @_on_own_thread
    def resize(self, width: int, height: int) -> None:
        if not self._windowed_area:  # GLFW would change the monitor's mode.
            glfw.set_window_size(self._handle, *on_screen((width, height), self._geometry.scale[0]))
            self._geometry.measure(self._handle)

    @_on_own_thread
    def move(self, x: int, y: int) -> None:
        if glfw.get_platform() != glfw.PLATFORM_WAYLAND:  # It lets no window choose its place.
            glfw.set_window_pos(self._handle, nearest(x * desktop_scale()), nearest(y * desktop_scale()))

    @_on_own_thread
    def set_size_state(self, state: int) -> None:
        change = {SIZE_MINIMIZED: glfw.iconify_window, SIZE_MAXIMIZED: glfw.maximize_window}
        with errors_expected():  # X11 without a window manager has neither state.
            if state == SIZE_MAXIMIZED and self._geometry.state == SIZE_MINIMIZED:
                glfw.restore_window(self._handle)
            change.get(state, glfw.restore_window)(self._handle)
        self._geometry.measure(self._handle)

    @_on_own_thread
    def set_style(self, style: Style) -> None:
        before = self._style
        with errors_expected():  # Wayland has neither topmost nor opacity.
            for attribute, value in _attributes(style).items() - _attributes(before).items():
                glfw.set_window_attrib(self._handle, attribute, value)
            if style.opacity != before.opacity:
                glfw.set_window_opacity(self._handle, style.opacity)
            if style.visible != before.visible:
                (glfw.show_window if style.visible else glfw.hide_window)(self._handle)
                if style.visible and style.topmost:  # X11's window managers forget it for a hidden window.
                    glfw.set_window_attrib(self._handle, glfw.FLOATING, True)
        self._style = style
        self._geometry.measure(self._handle)

    @_on_own_thread
    def focus(self) -> None:
        with errors_expected():  # A Wayland compositor may let no window ask for it.
            glfw.focus_window(self._handle)

    def clipboard(self) -> str:
        with errors_expected():  # It may hold no text.
            text: bytes | None = glfw.get_clipboard_string(self._handle) if self._may_call_glfw else None
        return (text or b"").decode(errors="replace")

    @_on_own_thread
    def set_clipboard(self, text: str) -> None:
        glfw.set_clipboard_string(self._handle, text.encode(errors="replace").decode())

    @_on_own_thread
    def set_title(self, title: str) -> None:
        glfw.set_window_title(self._handle, title)

    @_on_own_thread
    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None:
        if not self._windowed_area:
            self._windowed_area = (*self._place_on_screen(), *glfw.get_window_size(self._handle))
            process.at_exit(self.leave_fullscreen)  # X11 would keep the mode.
        self._geometry.fullscreen_size = (width, height)
        area = 0, 0, *display.system_size(width, height)
        self._place(glfw.get_primary_monitor() or None, area, refresh_rate or glfw.DONT_CARE)

    def _place_on_screen(self) -> tuple[int, ...]:
        return (0, 0) if glfw.get_platform() == glfw.PLATFORM_WAYLAND else glfw.get_window_pos(self._handle)

    @_on_own_thread
    def leave_fullscreen(self) -> None:
        if area := self._windowed_area:
            process.cancel_at_exit(self.leave_fullscreen)
            self._geometry.fullscreen_size = self._windowed_area = None
            self._place(None, area, glfw.DONT_CARE)

    def _place(self, monitor: Any, area: tuple[int, ...], refresh_rate: int) -> None:
        glfw.set_window_monitor(self._handle, monitor, *area, refresh_rate)
        self._geometry.measure(self._handle)

    @_on_own_thread
    def set_cursor_image(self, rgba: NDArray[np.uint8], hot_x: int, hot_y: int) -> None:
        self._mouse.set_image(rgba, hot_x, hot_y)

    @_on_own_thread
    def show_cursor(self, visible: bool) -> None:
        self._mouse.show(visible)

    @_on_own_thread
    def lock_cursor(self, locked: bool) -> None:
        self._mouse.lock(locked)

    @_on_own_thread
    def move_cursor(self, x: int, y: int) -> None:
        self._mouse.move_to(x, y)

    def destroy(self) -> None:
        if self._may_call_glfw:
            self.leave_fullscreen()
            self._mouse.replace_cursor(None)
        process.cancel_at_exit(self.leave_fullscreen)
        self._abandon()
        destroy_abandoned()
