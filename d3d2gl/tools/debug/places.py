"""Where in the user's program a call comes from."""

import sys
from collections.abc import Iterator
from types import FrameType
from typing import NamedTuple

_NOT_THE_USERS = ("d3d2gl.", "contextlib")


class Place(NamedTuple):
    file: str
    line: int
    function: str
    #: The D3DX function that the program called there, or "" if it made the call itself.
    through: str = ""
    #: A sprite, font or line is drawing, with states and vertices of its own.
    is_2d_helper: bool = False


#: A thread whose target is a Direct3D method has no frame of the program's.
_UNKNOWN = Place("<unknown>", 0, "")


def _public_name(frame: FrameType) -> str:
    """A method goes by its object's interface, not by the inner class that defines it."""
    owner = frame.f_locals.get("self")
    return frame.f_code.co_name if owner is None else f"{type(owner).__name__}.{frame.f_code.co_name}"


def callers() -> Iterator[Place]:
    """The program's own frames on the stack, innermost first."""
    through, is_2d_helper = "", False
    frame: FrameType | None = sys._getframe(1)
    while frame:
        module, code = str(frame.f_globals.get("__name__")), frame.f_code
        if module == "d3d2gl.tools.runner":
            return
        if not module.startswith(_NOT_THE_USERS):
            yield Place(code.co_filename, frame.f_lineno or 0, code.co_name, through, is_2d_helper)
            through, is_2d_helper = "", False
        elif module.startswith("d3d2gl.d3dx."):
            is_2d_helper |= module.startswith("d3d2gl.d3dx.drawing2d.")
            through = _public_name(frame) if code.co_name[0].isupper() else through
        frame = frame.f_back


def library_frames() -> Iterator[FrameType]:
    """The frames between the caller's and the program's innermost one."""
    frame: FrameType | None = sys._getframe(1).f_back
    while frame and str(frame.f_globals.get("__name__")).startswith(_NOT_THE_USERS):
        yield frame
        frame = frame.f_back


def current_place() -> Place:
    return next(callers(), _UNKNOWN)


def current_place_and_caller() -> tuple[Place, Place | None]:
    places = callers()
    return next(places, _UNKNOWN), next(places, None)
