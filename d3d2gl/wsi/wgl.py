"""WGL, which gives every context on Windows, and draws into any ``HWND``."""

import ctypes
import functools
import struct
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import wintypes
from functools import partial
from queue import SimpleQueue
from typing import Any

from d3d2gl.api.errors import invalid_call
from d3d2gl.current_context import Displaced
from d3d2gl.wsi.library import Library, function_at, int_list, no_driver

_CS_OWNDC, _PFD_DOUBLEBUFFER, _PFD_DRAW_TO_WINDOW, _PFD_SUPPORT_OPENGL = 0x20, 0x1, 0x4, 0x20
_MAJOR_VERSION, _MINOR_VERSION, _PROFILE_MASK, _CORE_PROFILE = 0x2091, 0x2092, 0x9126, 1
#: A ``PIXELFORMATDESCRIPTOR``: its size, version and flags, RGBA, 24 bits of colour and 8 of alpha.
_PIXEL_FORMAT = struct.pack(
    "<HHIBB6xB23x", 40, 1, _PFD_DOUBLEBUFFER | _PFD_DRAW_TO_WINDOW | _PFD_SUPPORT_OPENGL, 0, 24, 8
)

_opengl, _user, _gdi = Library("opengl32"), Library("user32"), Library("gdi32")
_get_proc_address = _opengl("wglGetProcAddress", "s:p")
_make_current = _opengl("wglMakeCurrent", "pp:i")
_current_context = _opengl("wglGetCurrentContext", ":p", keeps_gil=True)
_current_dc = _opengl("wglGetCurrentDC", ":p", keeps_gil=True)
_delete_context = _opengl("wglDeleteContext", "p:i")
_get_dc = _user("GetDC", "p:p")
_release_dc = _user("ReleaseDC", "pp:i")
_get_client_rect = _user("GetClientRect", "pp:i")
_client_to_screen = _user("ClientToScreen", "pp:i")
_swap_buffers = _gdi("SwapBuffers", "p:i")


def _keep_hidden_window(result: SimpleQueue[int | None]) -> None:
    """A window and its DC end with the thread that made them, so this thread never ends."""
    name = ctypes.create_unicode_buffer("d3d2gl")
    procedure = _user.address("DefWindowProcW")
    window_class = struct.pack("IPiiPPPPPP", _CS_OWNDC, procedure, 0, 0, 0, 0, 0, 0, 0, ctypes.addressof(name))
    _user("RegisterClassW", "p")(window_class)
    window = _user("CreateWindowExW", "uwwuiiiipppp:p")(0, name, name, 0, 0, 0, 1, 1, None, None, None, None)
    result.put(window and _get_dc(window))
    message = ctypes.byref(wintypes.MSG())
    get_message, dispatch = _user("GetMessageW", "ppuu:i"), _user("DispatchMessageW", "p")
    while get_message(message, None, 0, 0) > 0:  # Other applications wait for answers to what they broadcast.
        dispatch(message)


def _give_pixel_format(dc: int) -> None:
    """A window gets its format once. If it has one, that does."""
    if not _gdi("GetPixelFormat", "p:i")(dc):
        chosen = _gdi("ChoosePixelFormat", "pp:i")(dc, _PIXEL_FORMAT)
        if not _gdi("SetPixelFormat", "pip:i")(dc, chosen, _PIXEL_FORMAT):
            raise no_driver("the window takes no pixel format for OpenGL")


def _displace() -> Displaced | None:
    context = _current_context()
    if not context:
        return None
    # Only an extension can read from another DC than it draws to.
    dc, get_read_dc = _current_dc(), _get_proc_address(b"wglGetCurrentReadDCARB")
    if get_read_dc and (read_dc := function_at(get_read_dc, ":p")()) and read_dc != dc:
        return partial(function_at(_get_proc_address(b"wglMakeContextCurrentARB"), "ppp:i"), dc, read_dc, context)
    return partial(_make_current, dc, context)


@contextmanager
def _legacy_context(dc: int) -> Iterator[None]:
    """Only a current context can be asked for the function that makes a modern one."""
    displaced, context = _displace(), _opengl("wglCreateContext", "p:p")(dc)
    try:
        _make_current(dc, context)
        yield
    finally:
        if not (displaced and displaced()):
            _make_current(None, None)
        _delete_context(context)


class Screen:
    def __init__(self) -> None:
        result: SimpleQueue[int | None] = SimpleQueue()
        threading.Thread(target=_keep_hidden_window, args=(result,), name="d3d2gl window", daemon=True).start()
        if not (dc := result.get()):
            raise no_driver("a hidden window could not be created")
        self.dc = dc
        _give_pixel_format(dc)
        with _legacy_context(dc):
            create, set_interval = map(_get_proc_address, (b"wglCreateContextAttribsARB", b"wglSwapIntervalEXT"))
        if not create:
            raise no_driver("Windows has only its own OpenGL 1.1")
        self._create = function_at(create, "ppp:p")
        self.set_interval: Any = function_at(set_interval, "i:i") if set_interval else None

    def create_context(self, dc: int, share: int | None) -> int:
        version = int_list(_MAJOR_VERSION, 3, _MINOR_VERSION, 3, _PROFILE_MASK, _CORE_PROFILE, 0)
        if not (context := self._create(dc, share, version)):
            raise no_driver("wglCreateContextAttribsARB failed")
        return int(context)

    @functools.cached_property
    def root(self) -> int:
        """Never current and never destroyed, so that new contexts can always share with it."""
        return self.create_context(self.dc, None)

    def new_context(self) -> "Context":
        return Context(self.dc, self)


screen = functools.cache(Screen)


class Context:
    can_stay_current = True

    def __init__(self, dc: int, shares_with: Screen | None) -> None:
        self.screen, self._dc = shares_with, dc
        self._handle = screen().create_context(dc, shares_with.root if shares_with else None)

    def is_current(self) -> bool:
        return bool(_current_context() == self._handle)

    def displace(self) -> Displaced | None:
        return _displace()

    def make_current(self) -> None:
        if not _make_current(self._dc, self._handle):
            raise invalid_call("the device's OpenGL context cannot be entered; another thread may be using it")

    def release(self) -> None:
        _make_current(None, None)

    def load(self, name: str) -> int:
        """OpenGL 1.1 is in the library, and all that came later is in the driver."""
        return _opengl.address(name) or _get_proc_address(name.encode()) or 0

    def destroy(self) -> None:
        _delete_context(self._handle)  # It releases the context if that is current.


def headless_context() -> Context:
    return Context(screen().dc, None)


def window_size(window: int) -> tuple[int, int] | None:
    """None if there is no such window."""
    rect = int_list(0, 0, 0, 0)
    return (rect[2], rect[3]) if _get_client_rect(window, rect) else None


def window_origin(window: int) -> tuple[int, int]:
    point = int_list(0, 0)
    _client_to_screen(window, point)
    return point[0], point[1]


class Drawable(Context):
    has_alpha = False  # Windows heeds it only where the window asks for that, as it does Direct3D's.

    def __init__(self, window: int) -> None:
        dc = _get_dc(window)
        _give_pixel_format(dc)
        super().__init__(dc, screen())
        self._window = window
        self._interval: int | None = None

    def size(self) -> tuple[int, int]:
        return window_size(self._window) or (0, 0)

    def swap(self, interval: int) -> None:
        if interval != self._interval and screen().set_interval:
            screen().set_interval(interval)
            self._interval = interval
        _swap_buffers(self._dc)

    def destroy(self) -> None:
        super().destroy()
        _release_dc(self._window, self._dc)
