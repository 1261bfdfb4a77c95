"""Draws into a Wayland surface, and keeps to the monitor's pace without hanging while the window is hidden."""

import ctypes
import functools
import select
import time
from collections.abc import Callable

from d3d2gl.wsi import egl
from d3d2gl.wsi.library import Library

_PLATFORM_WAYLAND = 0x31D8
_SURFACE_FRAME, _SURFACE_COMMIT = 3, 6  # The opcodes of wl_surface's requests
#: A hidden window is never asked for its next frame, and goes on at this pace.
_LONGEST_WAIT = 1 / 20

_client, _wayland_egl = Library("libwayland-client.so.0"), Library("libwayland-egl.so.1")
_create_window = _wayland_egl("wl_egl_window_create", "pii:p")
_resize_window = _wayland_egl("wl_egl_window_resize", "piiii")
_destroy_window = _wayland_egl("wl_egl_window_destroy", "p")
_create_queue = _client("wl_display_create_queue", "p:p")
_destroy_queue = _client("wl_event_queue_destroy", "p")
_create_wrapper = _client("wl_proxy_create_wrapper", "p:p")
_destroy_wrapper = _client("wl_proxy_wrapper_destroy", "p")
_set_queue = _client("wl_proxy_set_queue", "pp")
_request = _client("wl_proxy_marshal_array_constructor", "pupp:p")
_destroy_proxy = _client("wl_proxy_destroy", "p")
_flush = _client("wl_display_flush", "p:i")
_file_descriptor = _client("wl_display_get_fd", "p:i")
_prepare_read = _client("wl_display_prepare_read_queue", "pp:i")
_read_events = _client("wl_display_read_events", "p:i")
_cancel_read = _client("wl_display_cancel_read", "p")
_dispatch = _client("wl_display_dispatch_queue_pending", "pp:i")


class _FramePacer:
    """Waits for the compositor's frame callback, as EGL would, but not for ever."""

    def __init__(self, display: int, surface: int) -> None:
        self._display, self._queue = display, _create_queue(display)
        self._surface = _create_wrapper(surface)
        _set_queue(self._surface, self._queue)
        self._callback: int | None = None

    def request(self) -> None:
        """Takes effect with the surface's next commit."""
        if not self._callback:
            new_id = (ctypes.c_uint64 * 1)()
            self._callback = _request(self._surface, _SURFACE_FRAME, new_id, _client.address("wl_callback_interface"))

    def wait(self) -> None:
        deadline = time.monotonic() + _LONGEST_WAIT
        while self._callback and (remaining := deadline - time.monotonic()) > 0:
            if _prepare_read(self._display, self._queue):  # The queue has an event, which can only be the callback's.
                _dispatch(self._display, self._queue)
                self._forget_callback()
            else:
                self._read(remaining)

    def _read(self, seconds: float) -> None:
        is_ready = False
        try:
            _flush(self._display)
            socket = select.poll()
            socket.register(_file_descriptor(self._display), select.POLLIN)
            is_ready = bool(socket.poll(seconds * 1000))
        finally:  # Even after an interrupt, or every other reader would wait for us.
            (_read_events if is_ready else _cancel_read)(self._display)

    def _forget_callback(self) -> None:
        callback, self._callback = self._callback, None
        if callback:
            _destroy_proxy(callback)

    def destroy(self) -> None:
        self._forget_callback()
        _destroy_wrapper(self._surface)
        _destroy_queue(self._queue)


@functools.cache
def screen(display: int) -> egl.Screen:
    return egl.Screen(_PLATFORM_WAYLAND, display)


class Drawable(egl.WindowContext):
    """On Wayland a window has the size of what is drawn into it, so its owner says what that should be."""

    def __init__(self, display: int, surface: int, wanted_size: Callable[[], tuple[int, int]], alpha: bool) -> None:
        self._wanted_size, self._size = wanted_size, wanted_size()
        self._window = _create_window(surface, *self._size)
        super().__init__(screen(display), screen(display).best_config(32 if alpha else 24), self._window)
        self._pacer = _FramePacer(display, surface)
        self._commit = functools.partial(_request, surface, _SURFACE_COMMIT, None, None)

    def size(self) -> tuple[int, int]:
        if (size := self._wanted_size()) != self._size:
            self._size = size
            _resize_window(self._window, *size, 0, 0)
        return size

    def swap(self, interval: int) -> None:
        for blank in range(interval):
            if blank:
                self._commit()
            self._pacer.wait()
            self._pacer.request()
        super().swap(0)

    def destroy(self) -> None:
        self._pacer.destroy()
        super().destroy()
        _destroy_window(self._window)
