"""A toolkit's window, known by its native handle: an ``HWND`` on Windows, and a window's id on X11."""

import os
import sys
import weakref
from typing import Any

from d3d2gl import process
from d3d2gl.api import arguments
from d3d2gl.api.constants import D3DERR_INVALIDCALL, D3DERR_NOTAVAILABLE
from d3d2gl.api.errors import failure, wrong_type
from d3d2gl.api.struct_base import is_qt_handle, window_behind
from d3d2gl.current_context import Drawable
from d3d2gl.window import toolkits
from d3d2gl.window.host import HostWindow

_RECIPE = (
    "Where a handle cannot be used, draw headless and read each frame back: give CreateDevice None for its window, "
    "and after EndScene hand `surface_to_array(device)`, which is rows of RGBA bytes, to the toolkit as an image"
)


def _system(name: str) -> Any:
    """The module of ``wsi`` that knows native handles here."""
    if sys.platform == "win32":
        from d3d2gl.wsi import wgl

        return wgl
    if sys.platform == "darwin" or not os.environ.get("DISPLAY"):
        raise failure(D3DERR_NOTAVAILABLE, f"{name} is a native handle, which only X11 and Windows take. {_RECIPE}")
    from d3d2gl.wsi import x11

    return x11


def _destroy(drawable: Drawable) -> None:
    if not process.has_parents_driver():
        drawable.destroy()


class ForeignWindow(HostWindow):
    def __init__(self, handle: int, name: str) -> None:
        super().__init__()
        self.handle, self._system = handle, _system(name)
        self._context: Drawable | None = None
        self._wx_window: Any = None
        if not (size := self._measure()):
            raise failure(
                D3DERR_INVALIDCALL,
                f"{name} is {handle:#x}, and no window has that handle. Let the toolkit create the window first. Under "
                "Wayland, have it use X11 (QT_QPA_PLATFORM=xcb, GDK_BACKEND=x11 or SDL_VIDEODRIVER=x11). " + _RECIPE,
            )
        self._last_size: tuple[int, int] = size

    def _measure(self) -> tuple[int, int] | None:
        toolkits.send_requests()
        size: tuple[int, int] | None = self._system.window_size(self.handle)
        if size and self._wx_window is None:
            self._wx_window = toolkits.wx_window(self.handle, lambda: self.origin)
        return size and (toolkits.wx_size(self._wx_window) or size)

    @property
    def screen(self) -> Any:  # type: ignore[override]
        return self._system.screen()

    def _drawable(self) -> Drawable | None:
        if self._context and self._context.size() == (0, 0):  # If it is gone, another window may get its handle.
            self._context = None
            self._destroy_context()
        if not self._context and any(self._system.window_size(self.handle) or ()):
            context = self._context = self._system.Drawable(self.handle)
            self._destroy_context: Any = weakref.finalize(self, _destroy, context)
            self._destroy_context.atexit = False
        return self._context

    @property
    def client_size(self) -> tuple[int, int]:
        self._last_size = self._measure() or self._last_size
        return self._last_size

    @property
    def origin(self) -> tuple[int, int]:
        x, y = self._system.window_origin(self.handle)
        return x, y


#: A window can have just one surface, so all who present to it share one object.
_known: weakref.WeakValueDictionary[int, ForeignWindow] = weakref.WeakValueDictionary()


def native_handle(value: Any, name: str) -> int:
    """Zero for ``NULL``."""
    if value is None:
        return 0
    if is_qt_handle(value):
        return int(value)
    try:
        return arguments.integer(value, name)
    except TypeError:
        if handle := toolkits.pygame_handle(value):
            return handle
        raise wrong_type(name, "a d3d2gl Window, a toolkit's native handle or None", value) from None


def window_argument(value: Any, name: str) -> HostWindow | None:
    """What an ``HWND`` stands for."""
    if isinstance(window := window_behind(value), HostWindow):
        return window
    if not (handle := native_handle(value, name)):
        return None
    return _known.get(handle) or _known.setdefault(handle, ForeignWindow(handle, name))


def as_given(window: HostWindow | None) -> HostWindow | int | None:
    """The ``HWND`` that the application knows the window by."""
    return window.handle if isinstance(window, ForeignWindow) else window
