"""The state that all of an application's windows share, and the switch to a desktop that exists only in memory."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from d3d2gl.window.frame_clock import FrameClock
from d3d2gl.window.keys import Keys
from d3d2gl.window.raw_input import RawInput

if TYPE_CHECKING:
    from d3d2gl.window.window import Window


class Desktop:
    def __init__(self, frame_clock: FrameClock | None = None) -> None:
        #: Only a virtual desktop has one.
        self.frame_clock = frame_clock
        self.windows: weakref.WeakValueDictionary[int, Window] = weakref.WeakValueDictionary()
        #: The keys and mouse buttons now, and as they were at the message that the application is handling.
        self.keys = self.keys_at_message = Keys()
        #: Keys that went down since ``GetAsyncKeyState`` last asked about them.
        self.keys_struck: set[int] = set()
        self.raw_input = RawInput()
        #: The ids of the windows that last saw the mouse, that have captured it, and that have the keyboard.
        self.mouse_window = self.capture_window = self.focus_window = 0
        #: Whether the application's units are pixels. If not, they grow with the monitor's scale.
        self.is_dpi_aware = False
        #: Stands in for the system's, for virtual windows.
        self.clipboard = ""
        self.cursor_count = 0
        self.is_cursor_locked = False
        #: The argument of a ``PostQuitMessage`` that no loop has seen yet.
        self.quit_code: int | None = None

    @property
    def is_virtual(self) -> bool:
        return self.frame_clock is not None

    def window_with_mouse(self) -> "Window | None":
        return self.windows.get(self.mouse_window) or next(iter(self.windows.values()), None)

    def poll(self) -> "Window | None":
        """On Windows the keys and the mouse can be read without a message loop. Returns the window with the mouse."""
        if window := self.window_with_mouse():
            window.poll()
        return window

    def drop_dead_focus(self) -> None:
        """If the window that had the keyboard is gone, nothing will report the release of what was held."""
        if self.focus_window and self.focus_window not in self.windows:
            self.focus_window = 0
            self.keys = self.keys_at_message = Keys(toggled=self.keys.toggled)
            self.raw_input.release_all()

    def update_cursor(self) -> None:
        """Whoever reads the mouse's motion with the cursor hidden is steering a view, which has no edges."""
        readers, is_hidden = list(self.raw_input.mouse_readers), self.cursor_count < 0
        self.is_cursor_locked = any(reader.is_exclusive or is_hidden for reader in readers)
        for window in list(self.windows.values()):
            window.lock_cursor(self.is_cursor_locked)


current = Desktop()


def runs_headless() -> bool:
    """Whether the application was asked to open no windows. Its toolkit must then open none either."""
    return current.is_virtual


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
