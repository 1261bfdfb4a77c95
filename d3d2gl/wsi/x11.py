"""Draws into any X11 window, ours or a toolkit's, through a connection of our own.

Windows are asked about through XCB, which returns an error where Xlib would end the process.
"""

import ctypes
import functools
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from d3d2gl.api.constants import D3DERR_NOTAVAILABLE
from d3d2gl.api.errors import failure
from d3d2gl.current_context import entered
from d3d2gl.wsi import egl
from d3d2gl.wsi.library import Library, int_list

_PLATFORM_X11 = 0x31D5
_REPLY_BYTES = 32

_xcb = Library("libxcb.so.1")
_free = Library("libX11.so.6")("XFree", "p")


class _Request:
    """A request that has a reply. The cookie between the two is a structure of one integer, and is passed as one."""

    def __init__(self, name: str, parameters: str, reply_layout: str) -> None:
        self._send, self._receive = _xcb(name, f"p{parameters}:u"), _xcb(f"{name}_reply", "pup:p")
        self._layout = struct.Struct(reply_layout)

    def __call__(self, *arguments: int) -> tuple[Any, ...] | None:
        connection, error = _connection(), ctypes.c_void_p()
        reply = self._receive(connection, self._send(connection, *arguments), ctypes.byref(error))
        fields = self._layout.unpack_from(ctypes.string_at(reply, _REPLY_BYTES)) if reply else None
        _free(reply or error)
        return fields


_geometry = _Request("xcb_get_geometry", "u", "=xB6xI4x2H")  # depth, root, width, height
_visual = _Request("xcb_get_window_attributes", "u", "=8xI")
_translate = _Request("xcb_translate_coordinates", "uuii", "=12x2h")


@functools.cache
def _connection() -> int:
    return int(_xcb("xcb_connect", "sp:p")(None, int_list(0)))  # If it fails, no request has a reply.


@functools.cache
def screen() -> egl.Screen:
    if not (display := Library("libX11.so.6")("XOpenDisplay", "s:p")(None)):
        raise failure(D3DERR_NOTAVAILABLE, "the X server that DISPLAY names cannot be reached")
    return egl.Screen(_PLATFORM_X11, display)


@contextmanager
def thread_without_context() -> Iterator[None]:
    """For code that makes a GLX context current, which would kill the process over one of EGL."""
    spare = screen().new_context()
    try:
        with entered(spare):
            spare.release()
            yield
    finally:
        spare.destroy()


def window_size(window: int) -> tuple[int, int] | None:
    """None if there is no such window."""
    geometry = _geometry(window) if window < 1 << 32 else None
    return (geometry[2], geometry[3]) if geometry else None


def window_origin(window: int) -> tuple[int, int]:
    geometry = _geometry(window)
    x, y = (geometry and _translate(window, geometry[1], 0, 0)) or (0, 0)
    return x, y


#: EGL gives a window one surface. When a toolkit connects anew, the server hands its old windows' ids out again.
_drawables: dict[int, "Drawable"] = {}


class Drawable(egl.WindowContext):
    def __init__(self, window: int, transparent: bool = False) -> None:
        if stale := _drawables.get(window):
            stale.destroy()
        depth, visual = (_geometry(window) or (24,))[0], (_visual(window) or (0,))[0]
        super().__init__(screen(), screen().best_config(depth, visual), window)
        self._window, self.has_alpha = window, depth == 32 and not transparent
        _drawables[window] = self

    def size(self) -> tuple[int, int]:
        return (_drawables.get(self._window) is self and window_size(self._window)) or (0, 0)

    def destroy(self) -> None:
        if _drawables.get(self._window) is self:
            del _drawables[self._window]
            super().destroy()
