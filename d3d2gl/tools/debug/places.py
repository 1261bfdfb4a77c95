"""Where in the user's application a call comes from."""

import inspect
import itertools
import sys
from collections.abc import Iterator
from types import CodeType, FrameType
from typing import NamedTuple

from d3d2gl import IDirect3DDevice9

_NOT_THE_USERS = ("d3d2gl.", "contextlib")
_LIBRARIES, _DRAWING_IN_2D = ("d3d2gl.d3dx.", "d3d2gl.dxut."), ("d3d2gl.d3dx.drawing2d.", "d3d2gl.dxut.")
_DEEPEST = 16


class Place(NamedTuple):
    file: str
    line: int
    function: str
    #: The D3DX or DXUT function that the application called there, or "" if it made the call itself.
    through: str = ""
    #: A sprite, font, line or dialog is drawing, with states and vertices of its own.
    is_2d_helper: bool = False


#: The application's frames, innermost first. It is never empty.
Stack = tuple[Place, ...]
#: A thread whose target is a Direct3D method has no frame of the application's.
_UNKNOWN = Place("<unknown>", 0, "")


def _public_name(frame: FrameType) -> str:
    """A method goes by its object's interface, not by the inner class that defines it."""
    owner = frame.f_locals.get("self")
    return frame.f_code.co_name if owner is None else f"{type(owner).__name__}.{frame.f_code.co_name}"


def _only_forwards(code: CodeType) -> bool:
    """An application's own binding to COM: one function that calls any slot, or a method named as Direct3D's is."""
    return bool(code.co_flags & inspect.CO_VARARGS) or (
        code.co_name[0].isupper() and hasattr(IDirect3DDevice9, code.co_name)
    )


def _callers() -> Iterator[Place]:
    """The application's own frames on the stack, innermost first."""
    through, is_2d_helper, is_in_binding = "", False, False
    frame: FrameType | None = sys._getframe(1)
    while frame:
        module, code = str(frame.f_globals.get("__name__")), frame.f_code
        if module == "d3d2gl.tools.runner":
            return
        if not (module.startswith(_NOT_THE_USERS) or (is_in_binding and _only_forwards(code))):
            yield Place(code.co_filename, frame.f_lineno or 0, code.co_name, through, is_2d_helper)
            through, is_2d_helper, is_in_binding = "", False, False
        elif module.startswith("d3d2gl.win32."):
            is_in_binding = True
        elif module.startswith(_LIBRARIES):
            is_2d_helper |= module.startswith(_DRAWING_IN_2D)
            through = _public_name(frame) if code.co_name[0].isupper() else through
        frame = frame.f_back


def library_frames() -> Iterator[FrameType]:
    """The frames between the caller's and the application's innermost one."""
    frame: FrameType | None = sys._getframe(1).f_back
    while frame and str(frame.f_globals.get("__name__")).startswith(_NOT_THE_USERS):
        yield frame
        frame = frame.f_back


def current_place() -> Place:
    return next(_callers(), _UNKNOWN)


def current_stack() -> Stack:
    """A line that recurses is there once, so that a scene graph has few stacks."""
    return tuple(itertools.islice(dict.fromkeys(_callers()), _DEEPEST)) or (_UNKNOWN,)
