"""Borrows a thread for one of our OpenGL contexts, and gives it back as it was.

A call made in the wrong context fails silently. Other libraries change the current one without telling us, and some
(GLFW, SDL, Qt) remember what they made current. So we only ever ask the driver, and switch behind their backs.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Protocol

#: Makes a context current again in place of ours, with the surfaces that it had. False if it no longer exists.
Displaced = Callable[[], object]


class NativeContext(Protocol):
    """An OpenGL context of EGL, WGL or CGL."""

    @property
    def can_stay_current(self) -> bool:
        """Whether a neighbour can safely make its own current over this one. GLX over EGL kills the process."""

    @property
    def screen(self) -> "Screen | None":
        """Whose windows can show this context's textures."""

    def is_current(self) -> bool: ...

    def displace(self) -> Displaced | None:
        """Readies the thread for ``make_current``, and returns the way back to what it had."""

    def make_current(self) -> None: ...

    def release(self) -> None:
        """Leaves the thread with no current context."""

    def load(self, name: str) -> int:
        """The address of an OpenGL function. The context must be current."""

    def destroy(self) -> None:
        """Leaves the thread's current context alone, unless it is this one."""


class Screen(Protocol):
    """A connection to a window system. All of its contexts share their textures."""

    def new_context(self) -> NativeContext: ...


class Drawable(NativeContext, Protocol):
    """The context of a visible window."""

    #: Whether a compositor would let the desktop shine through it.
    has_alpha: bool

    def size(self) -> tuple[int, int]:
        """The next frame's size in pixels. It is zero if the window is gone."""

    def swap(self, interval: int) -> None:
        """Shows the frame, after this many vertical blanks. The context must be current."""


def enter(context: NativeContext) -> Displaced | None:
    """Makes the context current. The result is for ``leave``, and is None if the thread had no context."""
    displaced = context.displace()
    try:
        context.make_current()
    except BaseException:
        leave(context, displaced)
        raise
    return displaced


def leave(context: NativeContext, displaced: Displaced | None) -> None:
    if displaced is None or not displaced():
        context.release()


@contextmanager
def entered(context: NativeContext) -> Iterator[None]:
    displaced = enter(context)
    try:
        yield
    finally:
        leave(context, displaced)
