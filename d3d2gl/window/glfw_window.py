"""Starts GLFW, and makes and destroys its windows. The application may be using the same GLFW for windows of its own.

We never terminate it, and never change the context that it believes to be current.
"""

import functools
import sys
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import glfw

from d3d2gl import process
from d3d2gl.api.constants import D3DERR_NOTAVAILABLE
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.current_context import Drawable
from d3d2gl.window.systems import no_display, prefers_wayland

Size = Callable[[], tuple[int, int]]

#: Only AppKit can give a window its context, so on macOS GLFW makes it.
_MACOS_HINTS = {
    glfw.CLIENT_API: glfw.OPENGL_API,
    glfw.CONTEXT_VERSION_MAJOR: 3,
    glfw.CONTEXT_VERSION_MINOR: 3,
    glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
    glfw.OPENGL_FORWARD_COMPAT: True,
    glfw.DEPTH_BITS: 0,
    glfw.STENCIL_BITS: 0,
}


@contextmanager
def errors_expected() -> Iterator[None]:
    """pyGLFW turns GLFW's errors into warnings."""
    with warnings.catch_warnings(action="ignore", category=glfw.GLFWError):
        yield


def _last_error() -> str:
    _, description = glfw.get_error()
    return (description or b"GLFW gave no reason").decode(errors="replace")


def _advice_on_variant() -> str:
    variant, platform = ("wayland", glfw.PLATFORM_WAYLAND) if prefers_wayland() else ("x11", glfw.PLATFORM_X11)
    if sys.platform != "linux" or glfw.platform_supported(platform):
        return ""
    return (
        f" (the application imported glfw first, which chose the wrong library; set PYGLFW_LIBRARY_VARIANT={variant})"
    )


def start() -> None:
    if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
        raise invalid_call("Window: on macOS only the main thread can create a window")
    with errors_expected():
        if not glfw.init():  # It does nothing if GLFW is running.
            raise no_display(_last_error() + _advice_on_variant())


def _create(size: tuple[int, int], title: str, hints: dict[int, int], share: Any = None) -> Any:
    with errors_expected():
        glfw.default_window_hints()
        for hint, value in ({glfw.VISIBLE: False, glfw.CLIENT_API: glfw.NO_API} | hints).items():
            glfw.window_hint(hint, value)
        handle = glfw.create_window(*size, title, None, share)
        error = "" if handle else _last_error()
        glfw.default_window_hints()  # Hints would stay for the application's own windows.
    if not handle:
        raise failure(D3DERR_NOTAVAILABLE, f"the window could not be created: {error}")
    return handle


def _create_with_glx(size: tuple[int, int], title: str, hints: dict[int, int]) -> Any:
    """On X11 GLFW picks a visual with alpha only for a context of its own, which it makes current for a moment."""
    from d3d2gl.wsi import x11

    with x11.thread_without_context():
        return _create(
            size, title, hints | {glfw.CLIENT_API: glfw.OPENGL_API, glfw.DEPTH_BITS: 0, glfw.STENCIL_BITS: 0}
        )


def _create_on_macos(size: tuple[int, int], title: str, hints: dict[int, int], share: Any) -> tuple[Any, int]:
    """The window and its CGL context."""
    from d3d2gl.wsi import cgl

    with cgl.context_kept():
        handle, before = _create(size, title, _MACOS_HINTS | hints, share), glfw.get_current_context()
        glfw.make_context_current(handle)
        context = cgl.current_context()
        glfw.make_context_current(before)
    return handle, context


@functools.cache
def _macos_share_group() -> tuple[Any, Any]:
    from d3d2gl.wsi import cgl

    handle, context = _create_on_macos((1, 1), "", {}, None)
    weakref.finalize(_token_for(handle), _macos_share_group.cache_clear)
    return handle, cgl.Screen(context)


def _open(size: tuple[int, int], title: str, hints: dict[int, int], pixels: Size) -> tuple[Any, Drawable]:
    if glfw.get_platform() == glfw.PLATFORM_COCOA:
        from d3d2gl.wsi import cgl

        share, screen = _macos_share_group()
        handle, context = _create_on_macos(size, title, hints, share)
        return handle, cgl.Drawable(context, screen, pixels, functools.partial(glfw.swap_buffers, handle))
    transparent = bool(hints[glfw.TRANSPARENT_FRAMEBUFFER])
    needs_visual = transparent and glfw.get_platform() == glfw.PLATFORM_X11
    handle = (_create_with_glx if needs_visual else _create)(size, title, hints)
    try:
        return handle, _drawable(handle, pixels, transparent)
    except BaseException:
        glfw.destroy_window(handle)
        raise


def _drawable(handle: Any, pixels: Size, transparent: bool) -> Drawable:
    if glfw.get_platform() == glfw.PLATFORM_WIN32:
        from d3d2gl.wsi import wgl

        return wgl.Drawable(glfw.get_win32_window(handle))
    if glfw.get_platform() == glfw.PLATFORM_WAYLAND:
        from d3d2gl.wsi import wayland

        return wayland.Drawable(glfw.get_wayland_display(), glfw.get_wayland_window(handle), pixels, transparent)
    from d3d2gl.wsi import x11

    glfw.get_window_size(handle)  # A round trip, after which other connections know the window.
    return x11.Drawable(glfw.get_x11_window(handle), transparent)


class _Token:
    """pyGLFW holds it for a window, and drops it when the application terminates GLFW and so destroys that window."""


def _token_for(handle: Any) -> _Token:
    glfw.set_window_user_pointer(handle, token := _Token())
    return token


class GlfwWindow:
    """A window that is hidden at first. Only the thread that made it may call GLFW for it."""

    def __init__(self, size: tuple[int, int], title: str, hints: dict[int, int], pixels: Size) -> None:
        destroy_abandoned()
        self.handle, self.drawable = _open(size, title, hints, pixels)
        process.note_driver_use()
        self._thread = threading.current_thread()
        self._token = weakref.ref(_token_for(self.handle))

    @property
    def exists(self) -> bool:
        return self._token() is not None and not process.has_parents_driver()

    @property
    def is_on_own_thread(self) -> bool:
        return self._thread is threading.current_thread()

    def destroy(self) -> None:
        if self.exists:
            self.drawable.destroy()
            glfw.destroy_window(self.handle)


#: Windows given up by the garbage collector or another thread, neither of which may destroy them.
abandoned: list[GlfwWindow] = []


def destroy_abandoned() -> None:
    for window in [each for each in abandoned if each.is_on_own_thread]:
        abandoned.remove(window)
        window.destroy()


def primary_monitor() -> tuple[list[tuple[int, int, int]], float]:
    """The present mode and then all that the monitor has, and its scale. There are no modes without a monitor."""
    start()
    if not (monitor := glfw.get_primary_monitor()):
        return [], 1.0
    modes = filter(None, [glfw.get_video_mode(monitor), *glfw.get_video_modes(monitor)])
    return [(*mode.size, mode.refresh_rate) for mode in modes], glfw.get_monitor_content_scale(monitor)[0]
