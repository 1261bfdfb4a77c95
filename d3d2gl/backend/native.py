"""Opens the OpenGL context that a device draws with, and learns the driver's limits."""

import platform
import weakref
from collections.abc import Callable
from typing import Any, NamedTuple

from d3d2gl import process, wsi
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.gl import GL, floats, ints
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.probes import refused_targets
from d3d2gl.current_context import NativeContext, Screen, entered
from d3d2gl.window.systems import any_screen

_X86 = {"x86_64", "amd64", "x86", "i386", "i686"}
_ANISOTROPY_EXTENSIONS = {"GL_EXT_texture_filter_anisotropic", "GL_ARB_texture_filter_anisotropic"}


class Driver(NamedTuple):
    vendor: str
    renderer: str
    version: str
    max_texture_size: int
    max_volume_size: int
    max_samples: int
    max_anisotropy: int
    uniform_alignment: int  # of a uniform buffer's bound range, in bytes
    has_s3tc: bool
    has_srgb_s3tc: bool
    has_timer: bool  # Apple's has no bits.
    refused_targets: frozenset[int]  # internal formats
    #: Whether to feed it as a software rasteriser likes, and whether to step around the faults of that one.
    is_software: bool
    is_llvmpipe: bool
    #: llvmpipe clears a part of a target by shading each pixel, which takes 30 times as long as ARB_clear_texture.
    clears_textures: bool
    #: Whether to let the driver keep A8R8G8B8 in its own order of bytes; see ``texture_formats.internal_format``.
    keeps_bgra: bool


class _Loader:
    """What moderngl expects of a context that it did not make."""

    def __init__(self, load: Callable[[str], int]) -> None:
        self.load_opengl_function = self.load = load

    def release(self) -> None:
        """The native context is destroyed by its owner."""


_driver: Driver | None = None
_contexts: weakref.WeakSet[NativeContext] = weakref.WeakSet()


def open_context(screen: Screen | None) -> tuple[NativeContext, Any, GL, Driver]:
    """A new context, with its moderngl context and its raw functions. The thread's current context stays as it is.

    The screen's windows can show its textures. With none, it is headless.
    """
    global _driver
    if process.has_parents_driver():
        raise invalid_call(
            "this process was forked after OpenGL was used, and the driver would hang in it. "
            'Start it with multiprocessing\'s "spawn" method, or fork before the first Direct3D call'
        )
    native = screen.new_context() if screen else wsi.headless_context()
    if _driver is None:
        process.note_driver_use()
        process.at_exit(_release_current)
    _contexts.add(native)
    with entered(native):
        mgl, gl = _load_functions(native.load)
        _driver = _describe(mgl, gl)
        if _driver.clears_textures:
            gl.add(native.load, "ClearTexSubImage")
    return native, mgl, gl, _driver


def _load_functions(load: Callable[[str], int]) -> tuple[Any, GL]:
    import moderngl

    loader: Any = _Loader(load)
    store = moderngl._store  # type: ignore[attr-defined]
    neighbours = store.default_context  # What moderngl.get_context() gives must stay the application's own.
    try:
        return moderngl.create_context(require=330, standalone=True, context=loader), GL(load)
    finally:
        store.default_context = neighbours


def _release_current() -> None:
    """Releasing waits for the driver's thread, which must not be at work while its libraries are unloaded."""
    for native in list(_contexts):
        if not process.has_parents_driver() and native.is_current():
            native.release()


def _describe(mgl: Any, gl: GL) -> Driver:
    info, extensions, anisotropy = mgl.info, mgl.extensions, floats(1)
    if extensions & _ANISOTROPY_EXTENSIONS:
        gl.GetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY, anisotropy)
    refused, timer_bits = refused_targets(gl), ints(0)
    gl.GetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, timer_bits)
    mgl.clear_errors()  # moderngl asks for limits that OpenGL 3.3 does not have.
    sizes = (info[f"GL_MAX_{name}_SIZE"] for name in ("TEXTURE", "CUBE_MAP_TEXTURE", "RENDERBUFFER"))
    is_software = "llvmpipe" in info["GL_RENDERER"]
    return Driver(
        info["GL_VENDOR"],
        info["GL_RENDERER"],
        info["GL_VERSION"],
        max_texture_size=min(*sizes, 16384),
        max_volume_size=min(info["GL_MAX_3D_TEXTURE_SIZE"], 2048),
        max_samples=info["GL_MAX_SAMPLES"],
        max_anisotropy=int(anisotropy[0]),
        uniform_alignment=info["GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT"],
        has_s3tc="GL_EXT_texture_compression_s3tc" in extensions,
        has_srgb_s3tc={"GL_EXT_texture_compression_s3tc", "GL_EXT_texture_sRGB"} <= extensions,
        has_timer=timer_bits[0] > 0,
        refused_targets=refused,
        is_software=is_software,
        is_llvmpipe=is_software,
        clears_textures=is_software and "GL_ARB_clear_texture" in extensions,
        # On x86, llvmpipe would draw to such a target with its quicker and less exact "linear" rasteriser.
        keeps_bgra="Mesa" in info["GL_VERSION"] and not (is_software and platform.machine().lower() in _X86),
    )


def driver() -> Driver:
    """The driver of the latest context. Before the first, a context is opened just to ask."""
    if _driver is not None:
        return _driver
    try:
        native, mgl, _, found = open_context(None)
    except D3DError:
        if not (screen := any_screen()):
            raise
        native, mgl, _, found = open_context(screen)
    mgl.release()
    native.destroy()
    return found
