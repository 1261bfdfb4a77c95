"""Which window system there is, and the way to GLFW for those who must not load it until it is needed."""

import os
import sys

from d3d2gl import process
from d3d2gl.api.constants import D3DERR_NOTAVAILABLE
from d3d2gl.api.errors import D3DError, failure
from d3d2gl.current_context import Screen


def may_have_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY")))


def no_display(cause: str) -> D3DError:
    return failure(
        D3DERR_NOTAVAILABLE,
        f"there is no display to open a window on: {cause}. To go headless, run the application unchanged with "
        "`python -m d3d2gl run --headless --frames 1 --screenshot frame.png SCRIPT.py`, "
        "or give CreateDevice None for its window",
    )


def prefers_wayland() -> bool:
    """The session's type decides only when both systems are there, as it is often missing or inherited."""
    name = os.environ.get("WAYLAND_DISPLAY")
    if not name or not os.environ.get("DISPLAY"):
        return bool(name)
    is_running = os.path.exists(os.path.join(os.environ.get("XDG_RUNTIME_DIR", ""), name))
    return is_running and os.environ.get("XDG_SESSION_TYPE") != "x11"


def load_glfw() -> None:
    """Must precede any import of glfw, which picks its X11 or its Wayland library once and for all."""
    if not may_have_display():
        raise no_display("neither DISPLAY nor WAYLAND_DISPLAY is set")
    with process.environment(PYGLFW_LIBRARY_VARIANT="wayland" if prefers_wayland() else "x11"):
        import glfw  # noqa: F401


def any_screen() -> Screen | None:
    """For a driver that draws only with a display. Such drivers are all older than Wayland."""
    if sys.platform in ("win32", "darwin") or not os.environ.get("DISPLAY"):
        return None
    from d3d2gl.wsi import x11

    return x11.screen()
