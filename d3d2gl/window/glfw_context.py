"""Starts GLFW and makes its OpenGL contexts, all in one share group.

GLFW is never terminated: devices delete their objects as late as the interpreter's exit, and need their contexts then.
"""

import functools
import threading
import warnings
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import glfw

from d3d2gl.api.constants import D3DERR_NOTAVAILABLE
from d3d2gl.api.errors import failure
from d3d2gl.current_context import release_current
from d3d2gl.window.contexts import no_display

_CONTEXT_HINTS = {
    glfw.CONTEXT_VERSION_MAJOR: 3,
    glfw.CONTEXT_VERSION_MINOR: 3,
    glfw.OPENGL_PROFILE: glfw.OPENGL_CORE_PROFILE,
    glfw.OPENGL_FORWARD_COMPAT: True,
    glfw.VISIBLE: False,
    # Devices draw into their own framebuffers. Without alpha, no compositor lets the desktop shine through.
    glfw.ALPHA_BITS: 0,
    glfw.DEPTH_BITS: 0,
    glfw.STENCIL_BITS: 0,
}

#: Windows given up by the garbage collector or another thread, neither of which may destroy them.
_abandoned: list[Any] = []


@contextmanager
def errors_expected() -> Iterator[None]:
    """pyGLFW turns GLFW's errors into warnings."""
    with warnings.catch_warnings(action="ignore", category=glfw.GLFWError):
        yield


def _last_error() -> str:
    _, description = glfw.get_error()
    return (description or b"GLFW gave no reason").decode(errors="replace")


@functools.cache
def _start() -> threading.Thread:
    """Returns the thread that GLFW belongs to."""
    release_current()
    with errors_expected():
        if not glfw.init():
            raise no_display(_last_error())
    return threading.current_thread()


def on_glfw_thread() -> bool:
    return _start() is threading.current_thread()


def destroy_abandoned() -> None:
    while _abandoned and on_glfw_thread():
        release_current()
        glfw.destroy_window(_abandoned.pop())


def _create_window(size: tuple[int, int], title: str, hints: dict[int, int], share: Any) -> Any:
    _start()
    destroy_abandoned()
    release_current()
    with errors_expected():
        glfw.default_window_hints()
        for hint, value in (_CONTEXT_HINTS | hints).items():
            glfw.window_hint(hint, value)
        handle = glfw.create_window(*size, title, None, share)
    if not handle:
        raise failure(
            D3DERR_NOTAVAILABLE,
            f"the display has no OpenGL 3.3 driver: {_last_error()}. Install the graphics card's driver, or Mesa "
            "(on Debian and Ubuntu: apt install libgl1 libglx-mesa0 libgl1-mesa-dri)",
        )
    return handle


@functools.cache
def _share_group() -> Any:
    """A context that is never current and never destroyed, so that new ones can always share with it."""
    return _create_window((1, 1), "", {}, None)


class GlfwContext:
    """A GLFW window, hidden at first, as an OpenGL context."""

    def __init__(self, size: tuple[int, int], title: str, hints: dict[int, int]) -> None:
        self.handle = _create_window(size, title, hints, _share_group())
        self._abandon = weakref.finalize(self, _abandoned.append, self.handle)
        self._abandon.atexit = False

    def make_current(self) -> None:
        glfw.make_context_current(self.handle)

    def release(self) -> None:
        glfw.make_context_current(None)

    def load(self, name: str) -> int:
        return glfw.get_proc_address(name) or 0

    def destroy(self) -> None:
        release_current()
        self.handle = None
        self._abandon()
        destroy_abandoned()


def open_context() -> GlfwContext:
    return GlfwContext((1, 1), "", {})


def monitor_modes() -> list[tuple[int, int, int]]:
    """The primary monitor's present mode, then all that it has. Empty without a monitor."""
    _start()
    monitor = glfw.get_primary_monitor()
    modes = [glfw.get_video_mode(monitor), *glfw.get_video_modes(monitor)] if monitor else []
    return [(mode.size.width, mode.size.height, mode.refresh_rate) for mode in modes if mode]
