"""Finds the EGL device for headless drawing: the first that works, a GPU before software."""

import ctypes
import functools
import os
from collections.abc import Iterator

from d3d2gl import process
from d3d2gl.api.errors import D3DError
from d3d2gl.wsi import egl
from d3d2gl.wsi.library import int_list

_PLATFORM_DEVICE, _PLATFORM_SURFACELESS, _EXTENSIONS = 0x313F, 0x31DD, 0x3055
_MOST_DEVICES = 64


def _devices() -> list[tuple[int, bytes]]:
    """Each with its extensions."""
    try:
        query, describe = egl.extension("eglQueryDevicesEXT", "ipp:i"), egl.extension("eglQueryDeviceStringEXT", "pi:s")
    except D3DError:
        return []
    devices, count = (ctypes.c_void_p * _MOST_DEVICES)(), int_list(0)
    query(len(devices), devices, count)
    return [(device, describe(device, _EXTENSIONS) or b"") for device in filter(None, devices)]


def _candidates() -> Iterator[tuple[int, int | None]]:
    # Mesa ignores its own switch once a device is named, so it is heeded here.
    wants_software = os.environ.get("LIBGL_ALWAYS_SOFTWARE", "").lower() in ("1", "true", "y", "yes")
    for device, _ in sorted(_devices(), key=lambda each: (b"EGL_MESA_device_software" in each[1]) != wants_software):
        yield _PLATFORM_DEVICE, device
    yield _PLATFORM_SURFACELESS, None


@functools.cache
def _display() -> egl.Display:
    errors = []
    for platform, device in _candidates():
        try:
            display = egl.Display(platform, device, has_windows=False)
            egl.Context(display, display.usual_config).destroy()  # An old GPU starts, but has no OpenGL 3.3.
            return display
        except D3DError as error:
            errors.append(error)
    raise errors[0]


def headless_context() -> egl.Context:
    # Mesa runs the context's calls on a thread of its own, while Python prepares the next ones. The environment is the
    # only way to ask for that. The other two variables keep Mesa from announcing it on stderr.
    with process.environment(mesa_glthread="true", mesa_glthread_app_profile="1", MESA_DEBUG="silent"):
        return egl.Context(_display(), _display().usual_config)
