"""Tracks which OpenGL context each thread has current. A call made in the wrong one fails silently."""

import os
import sys
import threading
from typing import Protocol


class NativeContext(Protocol):
    """An OpenGL context of EGL, GLFW or the platform."""

    def make_current(self) -> None: ...

    def release(self) -> None:
        """Leaves the thread with no current context."""

    def load(self, name: str) -> int:
        """The address of an OpenGL function. The context must be current."""

    def destroy(self) -> None: ...


class Drawable(NativeContext, Protocol):
    """The context of a visible window."""

    def size(self) -> tuple[int, int]:
        """The framebuffer's size in pixels."""

    def swap(self, interval: int) -> None:
        """Shows the frame, after this many vertical blanks. The context must be current."""


class Tracked:
    """A context that knows whether it is current, which is quicker to ask than the thread."""

    def __init__(self, native: NativeContext) -> None:
        self._native = native
        self.is_current = False

    def make_current(self) -> None:
        self._native.make_current()
        self.is_current = True

    def release(self) -> None:
        self.is_current = False
        self._native.release()

    def load(self, name: str) -> int:
        return self._native.load(name)

    def destroy(self) -> None:
        self._native.destroy()


class _ThreadEnd:
    """Releases the context of a thread that ends, as no other thread could enter it afterwards."""

    def __init__(self) -> None:
        self.owner = os.getpid(), threading.get_ident()
        self.context: NativeContext | None = None

    def __del__(self) -> None:
        if self.context and not sys.is_finalizing() and self.owner == (os.getpid(), threading.get_ident()):
            self.context.release()


class _Current(threading.local):
    context: NativeContext | None = None

    def __init__(self) -> None:
        self.at_end = _ThreadEnd()


current = _Current()


def make_current(context: NativeContext) -> None:
    if current.context is not context:
        release_current()  # Entering GLX while EGL is current kills the process.
        context.make_current()
        current.context = current.at_end.context = context


def release_current() -> None:
    """Must precede creating a context or window, and destroying the current one."""
    context = current.context
    current.context = current.at_end.context = None
    if context is not None:
        context.release()
