"""What a device needs of the window that it presents to, whoever made that window."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import numpy as np
from numpy.typing import NDArray

from d3d2gl import wsi
from d3d2gl.api.struct_base import WindowHandle
from d3d2gl.current_context import Drawable, Screen


class HostWindow(WindowHandle, ABC):
    """The cursor and full screen are left to a window's toolkit, so by default those calls do nothing."""

    #: For a device to make its context on. A virtual window has none.
    screen: Screen | None = None

    def __init__(self) -> None:
        #: Keeps one thread from destroying the window while another presents to it.
        self._lock = threading.RLock()

    @contextmanager
    def showing(self) -> Iterator[Drawable | None]:
        """Gives None if the window is virtual, hidden or destroyed."""
        with self._lock:
            drawable = self._drawable()
            with wsi.windows_locked(drawable) if drawable else nullcontext():
                yield drawable

    @abstractmethod
    def _drawable(self) -> Drawable | None: ...

    @property
    @abstractmethod
    def client_size(self) -> tuple[int, int]:
        """The size that a zero-sized back buffer takes."""

    @property
    @abstractmethod
    def origin(self) -> tuple[int, int]:
        """The screen coordinates of the client area's corner."""

    @property
    def borders(self) -> tuple[int, int, int, int]:
        """How far the title bar and the frame reach beyond the client area: left, top, right and bottom."""
        return 0, 0, 0, 0

    @property
    def windowed_size(self) -> tuple[int, int]:
        """The ``client_size`` that the window has, or will have again when it leaves full screen."""
        return self.client_size

    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None:
        """Fills the primary monitor, in its closest mode. A refresh rate of 0 means any."""

    def leave_fullscreen(self) -> None:
        """Goes back to the former place and size."""

    def set_cursor_image(self, rgba: NDArray[np.uint8], hot_x: int, hot_y: int) -> None:
        """Gives the cursor this picture while it is over the window."""

    def show_cursor(self, visible: bool) -> None:
        """Shows or hides the cursor while it is over the window."""

    def set_cursor_position(self, x: int, y: int) -> None:
        """Moves the mouse to these screen coordinates."""
