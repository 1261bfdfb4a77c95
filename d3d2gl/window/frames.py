"""What a window needs of the windowing system, and the form of it that needs none."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from d3d2gl.current_context import Drawable
from d3d2gl.window.codes import SIZE_RESTORED


class Frame(Protocol):
    """Sizes and mouse positions are in client units, whatever the monitor's scale."""

    @property
    def drawable(self) -> Drawable | None: ...

    @property
    def is_lost(self) -> bool:
        """Whether something else has destroyed the window."""

    def client_size(self) -> tuple[int, int]: ...

    def origin(self) -> tuple[int, int]:
        """The client area's place on the screen."""

    def borders(self) -> tuple[int, int, int, int]:
        """How far the title bar and the frame reach beyond the client area: left, top, right and bottom."""

    def size_state(self) -> int:
        """``SIZE_RESTORED``, ``SIZE_MINIMIZED`` or ``SIZE_MAXIMIZED``."""

    def poll(self, at_once: bool) -> None:
        """Posts the system's waiting events. Unless ``at_once``, it may skip that if it has just been done."""

    def resize(self, width: int, height: int) -> None: ...

    def set_title(self, title: str) -> None: ...

    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None: ...

    def leave_fullscreen(self) -> None: ...

    def set_cursor_image(self, rgba: NDArray[np.uint8], hot_x: int, hot_y: int) -> None: ...

    def show_cursor(self, visible: bool) -> None: ...

    def lock_cursor(self, locked: bool) -> None:
        """A locked cursor is hidden and stays in the window, while the mouse moves without bounds."""

    def move_cursor(self, x: int, y: int) -> None: ...

    def destroy(self) -> None: ...


class VirtualFrame:
    """Lies at the screen's corner and shows nothing. It also stands in for a destroyed window."""

    drawable = None
    is_lost = False

    def __init__(self, width: int, height: int) -> None:
        self._size = (width, height)
        self._fullscreen_size: tuple[int, int] | None = None

    def client_size(self) -> tuple[int, int]:
        return self._fullscreen_size or self._size

    def origin(self) -> tuple[int, int]:
        return 0, 0

    def borders(self) -> tuple[int, int, int, int]:
        return 0, 0, 0, 0

    def size_state(self) -> int:
        return SIZE_RESTORED

    def resize(self, width: int, height: int) -> None:
        self._size = (width, height)

    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None:
        self._fullscreen_size = (width, height)

    def leave_fullscreen(self) -> None:
        self._fullscreen_size = None

    def _nothing_to_show(self, *arguments: object, **named: object) -> None:
        pass

    poll = set_title = set_cursor_image = show_cursor = lock_cursor = move_cursor = destroy = _nothing_to_show
