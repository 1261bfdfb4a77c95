"""Sets a neighbour's GLX context aside, as a thread cannot have one of GLX and one of EGL at once."""

import ctypes
import os
from collections.abc import Callable
from functools import partial

from d3d2gl.api.errors import D3DError
from d3d2gl.current_context import Displaced
from d3d2gl.wsi.library import Library

_ignore_error = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(lambda display, error: 0)


class _Glx:
    def __init__(self, glx: Library) -> None:
        self._context = glx("glXGetCurrentContext", ":p", keeps_gil=True)
        self._display = glx("glXGetCurrentDisplay", ":p", keeps_gil=True)
        self._draw = glx("glXGetCurrentDrawable", ":p", keeps_gil=True)
        self._read = glx("glXGetCurrentReadDrawable", ":p", keeps_gil=True)
        self._make_current = glx("glXMakeContextCurrent", "pppp:i")
        self._set_error_handler = glx("XSetErrorHandler", "p:p", keeps_gil=True)

    def displace(self, release_ours: Callable[[], None]) -> Displaced | None:
        if not (context := self._context()):
            return None
        display = self._display()
        displaced = partial(self._restore, release_ours, display, self._draw(), self._read(), context)
        self._make_current(display, None, None, None)
        return displaced

    def _restore(self, release_ours: Callable[[], None], *binding: int | None) -> object:
        release_ours()
        # The context or its window may have been destroyed while it was current. Xlib's answer is to end the process.
        handler = self._set_error_handler(_ignore_error)
        try:
            return self._make_current(*binding)
        finally:
            self._set_error_handler(handler)


_loaded: _Glx | None = None


def _find() -> _Glx | None:
    for name in ("libGLX.so.0", "libGL.so.1"):
        try:
            return _Glx(Library(name, os.RTLD_NOLOAD))
        except D3DError:  # The process has not loaded it.
            continue
    return None


def displace(release_ours: Callable[[], None]) -> Displaced | None:
    global _loaded
    _loaded = _loaded or _find()
    return _loaded.displace(release_ours) if _loaded else None
