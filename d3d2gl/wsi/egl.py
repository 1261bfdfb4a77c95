"""EGL, which gives every context on Linux and its kin: headless, on X11 and on Wayland."""

import ctypes
import os
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

from d3d2gl.api.errors import invalid_call
from d3d2gl.current_context import Displaced
from d3d2gl.wsi import glx
from d3d2gl.wsi.library import Library, function_at, int_list, no_driver

_BUFFER_SIZE, _NATIVE_VISUAL_ID, _SURFACE_TYPE, _NONE, _RENDERABLE_TYPE = 0x3020, 0x302E, 0x3033, 0x3038, 0x3040
_DRAW, _READ, _OPENGL_API, _OPENGL_BIT, _WINDOW_BIT, _BAD_ACCESS = 0x3059, 0x305A, 0x30A2, 8, 4, 0x3002
_MAJOR_VERSION, _MINOR_VERSION, _PROFILE_MASK, _CORE_PROFILE = 0x3098, 0x30FB, 0x30FD, 1
_TRACK_REFERENCES, _GL_VERSION, _ALPHA_SIZE = 0x3352, 0x1F02, 0x3021
_MOST_CONFIGS = 1024

_egl = Library("libEGL.so.1")
_get_proc_address = _egl("eglGetProcAddress", "s:p")
_get_error = _egl("eglGetError", ":i")
_initialize = _egl("eglInitialize", "ppp:i")
_choose_config = _egl("eglChooseConfig", "pppip:i")
_get_config_attribute = _egl("eglGetConfigAttrib", "ppip:i")
_query_api = _egl("eglQueryAPI", ":i")
_bind_api = _egl("eglBindAPI", "i:i")
_create_context = _egl("eglCreateContext", "pppp:p")
_destroy_context = _egl("eglDestroyContext", "pp:i")
_create_window_surface = _egl("eglCreateWindowSurface", "pppp:p")
_destroy_surface = _egl("eglDestroySurface", "pp:i")
_swap_interval = _egl("eglSwapInterval", "pi:i")
_swap_buffers = _egl("eglSwapBuffers", "pp:i")
_make_current = _egl("eglMakeCurrent", "pppp:i")
_current_context = _egl("eglGetCurrentContext", ":p", keeps_gil=True)
_current_display = _egl("eglGetCurrentDisplay", ":p", keeps_gil=True)
_current_surface = _egl("eglGetCurrentSurface", ":p", keeps_gil=True)


def extension(name: str, signature: str, keeps_gil: bool = False) -> Any:
    if not (address := _get_proc_address(name.encode())):
        raise no_driver(f"EGL has no {name}")
    return function_at(address, signature, keeps_gil)


_get_string = extension("glGetString", ":p", keeps_gil=True)


def _checked(result: int | None, call: str) -> int:
    if not result:
        raise no_driver(f"{call} failed with error {_get_error():#x}")
    return result


def _own_display(platform: int, native: int | None) -> int:
    """EGL gives one display to all who ask alike, and a neighbour's ``eglTerminate`` would end our contexts.

    So we ask as few others do: with counted references, or failing that with an empty list, which Mesa tells from none.
    """
    if _egl.address("eglGetPlatformDisplay"):
        for attributes in ((_TRACK_REFERENCES, True, _NONE), (_NONE,)):
            wide = (ctypes.c_ssize_t * len(attributes))(*attributes)
            if display := _egl("eglGetPlatformDisplay", "ipp:p")(platform, native, wide):
                return int(display)
    return _checked(extension("eglGetPlatformDisplayEXT", "ipp:p")(platform, native, None), "eglGetPlatformDisplay")


class Display:
    """It is never terminated: devices delete their objects as late as the interpreter's exit."""

    def __init__(self, platform: int, native: int | None, has_windows: bool) -> None:
        self.handle = _own_display(platform, native)
        _checked(_initialize(self.handle, None, None), "eglInitialize")
        wanted = int_list(_RENDERABLE_TYPE, _OPENGL_BIT, _SURFACE_TYPE, _WINDOW_BIT * has_windows, _NONE)
        configs, count = (ctypes.c_void_p * _MOST_CONFIGS)(), int_list(0)
        _choose_config(self.handle, wanted, configs, len(configs), count)
        self._configs: list[int] = list(filter(None, configs))
        if not self._configs:
            raise no_driver("EGL has no configuration for desktop OpenGL")

    def _attribute(self, config: int, name: int) -> int:
        value = int_list(0)
        _get_config_attribute(self.handle, config, name, value)
        return int(value[0])

    def best_config(self, depth: int = 24, visual: int = 0) -> int:
        """The nearest to a window's. EGL lists those without depth buffers and multisampling first."""

        def distance(config: int) -> tuple[bool, ...]:
            other_visual = bool(visual) and self._attribute(config, _NATIVE_VISUAL_ID) != visual
            coarse_alpha = self._attribute(config, _ALPHA_SIZE) not in (0, 8)  # 32 bits may be 10, 10, 10 and 2.
            return self._attribute(config, _BUFFER_SIZE) != depth, other_visual, coarse_alpha

        return min(self._configs, key=distance)

    @cached_property
    def usual_config(self) -> int:
        return self.best_config()

    def create_context(self, config: int, share: int | None) -> int:
        version = int_list(_MAJOR_VERSION, 3, _MINOR_VERSION, 3, _PROFILE_MASK, _CORE_PROFILE, _NONE)
        neighbours_api = _query_api()
        _bind_api(_OPENGL_API)
        try:
            return _checked(_create_context(self.handle, config, share, version), "eglCreateContext")
        finally:
            _bind_api(neighbours_api)


class Screen(Display):
    def __init__(self, platform: int, native: int) -> None:
        super().__init__(platform, native, has_windows=True)
        #: Never current and never destroyed, so that new contexts can always share with it.
        self.root = self.create_context(self.usual_config, None)

    def new_context(self) -> "Context":
        return Context(self, self.usual_config)


class Context:
    def __init__(self, display: Display, config: int, surface: int | None = None) -> None:
        self.screen = display if isinstance(display, Screen) else None
        self._display = display.handle
        self._handle = display.create_context(config, self.screen.root if self.screen else None)
        self._bind = partial(_make_current, self._display, surface, surface, self._handle)
        self.release: Callable[[], None] = partial(_make_current, self._display, None, None, None)

    @property
    def can_stay_current(self) -> bool:
        return not os.environ.get("DISPLAY")

    def is_current(self) -> bool:
        return bool(_current_context() == self._handle)

    def displace(self) -> Displaced | None:
        if context := _current_context():
            return partial(_make_current, _current_display(), _current_surface(_DRAW), _current_surface(_READ), context)
        # With no context at all, OpenGL's functions return zero. That is far quicker than looking for GLX.
        return glx.displace(self.release) if _get_string(_GL_VERSION) else None

    def make_current(self) -> None:
        if not self._bind():
            error = _get_error()
            cause = "another thread is using it" if error == _BAD_ACCESS else f"EGL's error is {error:#x}"
            raise invalid_call(f"the device's OpenGL context cannot be entered: {cause}")

    def load(self, name: str) -> int:
        return _get_proc_address(name.encode()) or 0

    def destroy(self) -> None:
        if self.is_current():
            self.release()
        _destroy_context(self._display, self._handle)


class WindowContext(Context):
    has_alpha = False

    def __init__(self, screen: Screen, config: int, native_window: int) -> None:
        surface = _create_window_surface(screen.handle, config, native_window, None)
        self._surface = _checked(surface, "eglCreateWindowSurface")
        self._interval: int | None = None
        super().__init__(screen, config, surface)

    def swap(self, interval: int) -> None:
        if interval != self._interval:
            _swap_interval(self._display, interval)
            self._interval = interval
        _swap_buffers(self._display, self._surface)

    def destroy(self) -> None:
        super().destroy()
        _destroy_surface(self._display, self._surface)
