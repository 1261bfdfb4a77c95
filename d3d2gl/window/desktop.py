"""The state that all of a program's windows share, and the switch to a desktop that exists only in memory."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from d3d2gl.window.frame_clock import FrameClock

if TYPE_CHECKING:
    from d3d2gl.window.window import Window


@dataclass
class Desktop:
    #: Only a virtual desktop has one.
    frame_clock: FrameClock | None = None
    windows: "weakref.WeakValueDictionary[int, Window]" = field(default_factory=weakref.WeakValueDictionary)
    keys_down: set[int] = field(default_factory=set)
    #: Keys that went down since ``GetAsyncKeyState`` last asked about them.
    keys_struck: set[int] = field(default_factory=set)
    #: The id of the window that last saw the mouse.
    mouse_window: int = 0
    cursor_count: int = 0
    #: The argument of a ``PostQuitMessage`` that no loop has seen yet.
    quit_code: int | None = None

    @property
    def is_virtual(self) -> bool:
        return self.frame_clock is not None

    def window_with_mouse(self) -> "Window | None":
        return self.windows.get(self.mouse_window) or next(iter(self.windows.values()), None)


current = Desktop()


@contextmanager
def virtual_desktop() -> Iterator[FrameClock]:
    """Inside, windows need no display, and time stands still until the caller steps the clock."""
    global current
    clock = FrameClock()
    outer, current = current, Desktop(clock)
    try:
        yield clock
    finally:
        current = outer
