"""Opens the OpenGL context that a device draws with, and learns the driver's limits."""

import atexit
import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.gl import GL, floats
from d3d2gl.backend.gl_enums import *
from d3d2gl.current_context import NativeContext, Tracked, make_current, release_current
from d3d2gl.window.contexts import may_have_display, open_shared_context

_ANISOTROPY_EXTENSIONS = {"GL_EXT_texture_filter_anisotropic", "GL_ARB_texture_filter_anisotropic"}


class Driver(NamedTuple):
    vendor: str
    renderer: str
    version: str
    max_texture_size: int
    max_volume_size: int
    max_samples: int
    max_anisotropy: int
    uniform_room: int  # vec4s, in a vertex shader
    has_s3tc: bool
    has_rgb565: bool
    is_software: bool


@contextmanager
def _mesa_worker_thread() -> Iterator[None]:
    """Asks Mesa to run the new context's calls on a thread of its own, while Python prepares the next ones.

    The environment is the only way to ask. The other two variables keep Mesa from announcing it on stderr.
    """
    wishes = {"mesa_glthread": "true", "mesa_glthread_app_profile": "1", "MESA_DEBUG": "silent"}
    added = {} if wishes.keys() & os.environ.keys() else wishes  # The user's own settings come first.
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)


class _HeadlessContext:
    def __init__(self) -> None:
        import glcontext

        try:
            if sys.platform in ("win32", "darwin"):
                self._context = glcontext.default_backend()(mode="standalone", glversion=330)
            else:
                # Naming the libraries saves two runs of ldconfig. EGL loads every function, so libGL is not needed.
                create = glcontext.get_backend_by_name("egl")
                with _mesa_worker_thread():
                    self._context = create(mode="standalone", glversion=330, libgl="libEGL.so.1", libegl="libEGL.so.1")
        except Exception as error:  # glcontext raises nothing more specific.
            raise failure(
                D3DERR_NOTAVAILABLE,
                f"there is no OpenGL 3.3 driver for headless drawing: {error}. Install the graphics card's driver, or "
                "Mesa (on Debian and Ubuntu: apt install libegl1 libegl-mesa0 libgl1-mesa-dri)",
            ) from None
        if sys.platform == "win32":
            # The new context is current, and glcontext's exit restores whatever was current at its enter. So the
            # thread would never let go of it, and no other could enter it.
            ctypes.WinDLL("opengl32").wglMakeCurrent(None, None)

    def make_current(self) -> None:
        self._context.__enter__()

    def release(self) -> None:
        self._context.__exit__(None, None, None)

    def load(self, name: str) -> int:
        return int(self._context.load_opengl_function(name))

    def destroy(self) -> None:
        release_current()
        self._context.release()


class _Loader:
    """What moderngl expects of a context that it did not make."""

    def __init__(self, native: NativeContext) -> None:
        self.load_opengl_function = self.load = native.load

    def release(self) -> None:
        """The native context is destroyed by its owner."""


_first_user: int | None = None
_driver: Driver | None = None
# Releasing waits for the driver's thread, which must not be at work while its libraries are unloaded.
atexit.register(release_current)


def open_context(windowed: bool) -> tuple[Tracked, Any, GL, Driver]:
    """A new context, made current, with its moderngl context and its raw functions."""
    global _first_user, _driver
    import moderngl

    if _first_user not in (None, os.getpid()):
        raise invalid_call(
            "this process was forked after OpenGL was used, and the driver would hang in it. "
            'Start it with multiprocessing\'s "spawn" method, or fork before the first Direct3D call'
        )
    release_current()
    native = Tracked(open_shared_context() if windowed else _HeadlessContext())
    _first_user = os.getpid()
    make_current(native)
    loader: Any = _Loader(native)
    mgl = moderngl.create_context(require=330, standalone=True, context=loader)
    gl = GL(native.load)
    _driver = _describe(mgl, gl)
    return native, mgl, gl, _driver


def skip_drivers_exit() -> None:
    """For a forked child. Mesa's exit handler joins its threads, which the child lacks, and can crash."""
    libc = ctypes.CDLL(None)
    if _first_user is not None and hasattr(libc, "on_exit"):
        libc.on_exit(libc._exit, None)  # It runs after Python's own clean-up, and before older handlers.


def _describe(mgl: Any, gl: GL) -> Driver:
    info, extensions, anisotropy = mgl.info, mgl.extensions, floats(1)
    if extensions & _ANISOTROPY_EXTENSIONS:
        gl.GetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY, anisotropy)
    mgl.clear_errors()  # moderngl asks for limits that OpenGL 3.3 does not have.
    sizes = (info[f"GL_MAX_{name}_SIZE"] for name in ("TEXTURE", "CUBE_MAP_TEXTURE", "RENDERBUFFER"))
    return Driver(
        info["GL_VENDOR"],
        info["GL_RENDERER"],
        info["GL_VERSION"],
        max_texture_size=min(*sizes, 16384),
        max_volume_size=min(info["GL_MAX_3D_TEXTURE_SIZE"], 2048),
        max_samples=info["GL_MAX_SAMPLES"],
        max_anisotropy=int(anisotropy[0]),
        uniform_room=info["GL_MAX_VERTEX_UNIFORM_COMPONENTS"] // 4,
        has_s3tc="GL_EXT_texture_compression_s3tc" in extensions,
        has_rgb565="GL_ARB_ES2_compatibility" in extensions,
        is_software="llvmpipe" in info["GL_RENDERER"],
    )


def driver() -> Driver:
    """The driver of the latest context. Before the first, a context is opened just to ask."""
    if _driver is not None:
        return _driver
    try:
        native, mgl, _, found = open_context(windowed=False)
    except D3DError:
        if not may_have_display():
            raise
        native, mgl, _, found = open_context(windowed=True)
    mgl.release()
    native.destroy()
    return found
