"""CGL, which gives contexts on macOS. Unlike GLFW and AppKit, it may be called from any thread."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from d3d2gl.api.errors import invalid_call
from d3d2gl.current_context import Displaced
from d3d2gl.wsi.library import Library, int_list, no_driver

_ALLOW_OFFLINE_RENDERERS, _OPENGL_PROFILE, _SWAP_INTERVAL = 96, 99, 222
_CORE_PROFILE = 0x3200  # Version 3.2 or later: the newest that the machine has

_opengl = Library("/System/Library/Frameworks/OpenGL.framework/OpenGL")
_choose_pixel_format = _opengl("CGLChoosePixelFormat", "ppp:i")
_release_pixel_format = _opengl("CGLReleasePixelFormat", "p")
_get_pixel_format = _opengl("CGLGetPixelFormat", "p:p")
_create_context = _opengl("CGLCreateContext", "ppp:i")
_retain_context = _opengl("CGLRetainContext", "p:p")
_release_context = _opengl("CGLReleaseContext", "p")
_set_current = _opengl("CGLSetCurrentContext", "p:i")
_set_parameter = _opengl("CGLSetParameter", "pip:i")
_lock_context = _opengl("CGLLockContext", "p:i")
_unlock_context = _opengl("CGLUnlockContext", "p:i")
current_context = _opengl("CGLGetCurrentContext", ":p", keeps_gil=True)


def _restore(context: int | None) -> bool:
    return not _set_current(context)  # CGL's calls return an error code.


@contextmanager
def context_kept() -> Iterator[None]:
    """For GLFW, which makes a new window's context current, and then what it believes was current before."""
    context = current_context()
    try:
        yield
    finally:
        _restore(context)


def _new_handle(pixel_format: int | None, share: int | None) -> int:
    handle = ctypes.c_void_p()
    error = _create_context(pixel_format, share, ctypes.byref(handle))
    if not handle.value:
        raise no_driver(f"CGLCreateContext failed with error {error}")
    return handle.value


class Screen:
    """Shares with the context of a hidden window, as every visible one does."""

    def __init__(self, root: int) -> None:
        self._root = _retain_context(root)

    def new_context(self) -> "Context":
        return Context(_new_handle(_get_pixel_format(self._root), self._root), self)


class Context:
    can_stay_current = True

    def __init__(self, handle: int, screen: Screen | None) -> None:
        self._handle, self.screen = handle, screen

    def is_current(self) -> bool:
        return bool(current_context() == self._handle)

    def displace(self) -> Displaced | None:
        context = current_context()
        return partial(_restore, context) if context else None

    def make_current(self) -> None:
        if error := _set_current(self._handle):
            raise invalid_call(f"the device's OpenGL context cannot be entered: CGL's error is {error}")

    def release(self) -> None:
        _set_current(None)

    def load(self, name: str) -> int:
        return _opengl.address(name)

    def destroy(self) -> None:
        if self.is_current():
            self.release()
        _release_context(self._handle)


def headless_context() -> Context:
    pixel_format, wanted = ctypes.c_void_p(), int_list(_OPENGL_PROFILE, _CORE_PROFILE, _ALLOW_OFFLINE_RENDERERS, 0)
    _choose_pixel_format(wanted, ctypes.byref(pixel_format), int_list(0))
    if not pixel_format:
        raise no_driver("CGL has no pixel format for the core profile")
    try:
        return Context(_new_handle(pixel_format.value, None), None)
    finally:
        _release_pixel_format(pixel_format)


class Drawable(Context):
    """The context of a window that GLFW made. ``flush`` is GLFW's, which also paces a covered window."""

    has_alpha = False

    def __init__(
        self, handle: int, screen: Screen, size: Callable[[], tuple[int, int]], flush: Callable[[], None]
    ) -> None:
        super().__init__(_retain_context(handle), screen)
        self.size, self._flush = size, flush
        _windows.append(self)

    def swap(self, interval: int) -> None:
        _set_parameter(self._handle, _SWAP_INTERVAL, int_list(min(interval, 1)))
        self._flush()

    def destroy(self) -> None:
        _windows.remove(self)
        super().destroy()


_windows: list[Drawable] = []


@contextmanager
def locked(only: object = None) -> Iterator[None]:
    """Holds the lock of each window's context, or of one. A thread may take a lock more than once."""
    with ExitStack() as stack:
        for handle in [window._handle for window in _windows if only in (None, window)]:
            stack.callback(_release_context, _retain_context(handle))
            _lock_context(handle)
            stack.callback(_unlock_context, handle)
        yield
