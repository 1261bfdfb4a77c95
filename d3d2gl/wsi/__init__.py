"""Window-system integration: OpenGL contexts through EGL, WGL and CGL, and their way into a window.

Each module loads its system's libraries when it is imported, so it is imported on first use.
"""

import sys
from contextlib import AbstractContextManager, nullcontext

from d3d2gl.current_context import Drawable, NativeContext


def headless_context() -> NativeContext:
    """A new OpenGL 3.3 core context that needs no display. The thread's current context stays as it is."""
    if sys.platform == "win32":
        from d3d2gl.wsi.wgl import headless_context
    elif sys.platform == "darwin":
        from d3d2gl.wsi.cgl import headless_context
    else:
        from d3d2gl.wsi.egl_devices import headless_context
    return headless_context()


def windows_locked(only: Drawable | None = None) -> AbstractContextManager[None]:
    """Keeps presenting apart from GLFW's calls, for every window or for one.

    On macOS, GLFW updates a window's context whenever that moves or changes its size. Apple's driver crashes if another
    thread is using the context then (GLFW's report 1997).
    """
    if sys.platform != "darwin":
        return nullcontext()
    from d3d2gl.wsi import cgl

    return cgl.locked(only)
