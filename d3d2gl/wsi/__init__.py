"""Window-system integration: OpenGL contexts through EGL, WGL and CGL, and their way into a window.

Each module loads its system's libraries when it is imported, so it is imported on first use.
"""

import sys

from d3d2gl.current_context import NativeContext


def headless_context() -> NativeContext:
    """A new OpenGL 3.3 core context that needs no display. The thread's current context stays as it is."""
    if sys.platform == "win32":
        from d3d2gl.wsi.wgl import headless_context
    elif sys.platform == "darwin":
        from d3d2gl.wsi.cgl import headless_context
    else:
        from d3d2gl.wsi.egl_devices import headless_context
    return headless_context()
