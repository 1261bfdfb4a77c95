"""The way to GLFW for those who must not load it until it is needed."""

import os
import sys

from d3d2gl.api.constants import D3DERR_NOTAVAILABLE
from d3d2gl.api.errors import D3DError, failure
from d3d2gl.current_context import NativeContext


def may_have_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def no_display(cause: str) -> D3DError:
    return failure(
        D3DERR_NOTAVAILABLE,
        f"there is no display to open a window on: {cause}. To go headless, run the program unchanged with "
        "`python -m d3d2gl run --headless --frames 1 --screenshot frame.png PROGRAM.py`, "
        "or give CreateDevice None for its window",
    )


def require_display() -> None:
    if not may_have_display():
        raise no_display("neither DISPLAY nor WAYLAND_DISPLAY is set")


def open_shared_context() -> NativeContext:
    """An invisible OpenGL 3.3 core context whose textures every window can show."""
    require_display()
    from d3d2gl.window.glfw_context import open_context

    return open_context()
