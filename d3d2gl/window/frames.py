"""What a window needs of the windowing system, and the form of it that needs none."""

from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from d3d2gl.current_context import Drawable
from d3d2gl.window import display
from d3d2gl.window.codes import SIZE_MAXIMIZED, SIZE_RESTORED, WM_MOVE
from d3d2gl.window.message_queue import MessageQueue
from d3d2gl.window.messages import MSG


class Style(NamedTuple):
    resizable: bool
    borderless: bool
    topmost: bool
    transparent: bool
    click_through: bool
    visible: bool
    opacity: float = 1.0


class Frame(Protocol):
    """Sizes and mouse positions are in the application's units, whatever the monitor's scale."""

    @property
    def drawable(self) -> Drawable | None: ...

    @property
    def is_lost(self) -> bool:
        """Whether something else has destroyed the window."""

    @property
    def is_shown(self) -> bool:
        """Whether it can be presented to. Another thread's ``set_style`` may still be waiting."""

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

    def move(self, x: int, y: int) -> None: ...

    def set_size_state(self, state: int) -> None: ...

    def set_title(self, title: str) -> None: ...

    def set_style(self, style: Style) -> None:
        """All of it but ``transparent``, which a frame has from its start."""

    def focus(self) -> None: ...

    def clipboard(self) -> str: ...

    def set_clipboard(self, text: str) -> None: ...

    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None: ...

    def leave_fullscreen(self) -> None: ...

    def set_cursor_image(self, rgba: NDArray[np.uint8], hot_x: int, hot_y: int) -> None: ...

    def show_cursor(self, visible: bool) -> None: ...

    def lock_cursor(self, locked: bool) -> None:
        """A locked cursor is hidden and stays in the window, while the mouse moves without bounds."""

    def move_cursor(self, x: int, y: int) -> None: ...

    def destroy(self) -> None: ...


class VirtualFrame:
    """Does as it is told, and shows nothing. It also stands in for a destroyed window."""

    drawable = None
    is_lost = False
    is_shown = True

    def __init__(self, size: tuple[int, int], position: tuple[int, int] | None, queue: MessageQueue) -> None:
        self._size, self._position, self._queue = size, position or (0, 0), queue
        self._state = SIZE_RESTORED
        self._fullscreen_size: tuple[int, int] | None = None
        self._maximised_size: tuple[int, int] | None = None

    def client_size(self) -> tuple[int, int]:
        return self._fullscreen_size or self._maximised_size or self._size

    def origin(self) -> tuple[int, int]:
        return (0, 0) if self._fullscreen_size or self._maximised_size else self._position

    def borders(self) -> tuple[int, int, int, int]:
        return 0, 0, 0, 0

    def size_state(self) -> int:
        return self._state

    def resize(self, width: int, height: int) -> None:
        self._size = (width, height)

    def move(self, x: int, y: int) -> None:
        if self._position != (x, y):
            self._position = x, y
            self._queue.post(MSG(WM_MOVE, x=x, y=y))

    def set_size_state(self, state: int) -> None:
        if state == SIZE_MAXIMIZED:
            self._maximised_size = display.desktop_mode()[:2]
        elif state == SIZE_RESTORED:
            self._maximised_size = None
        self._state = state

    def focus(self) -> None:
        if not self._queue.has_focus:
            if other := self._queue.desktop.windows.get(self._queue.desktop.focus_window):
                other.queue.change_focus(False)
            self._queue.change_focus(True)

    def set_style(self, style: Style) -> None:
        if self._queue.has_focus and not style.visible:
            self._queue.change_focus(False)

    def clipboard(self) -> str:
        return self._queue.desktop.clipboard

    def set_clipboard(self, text: str) -> None:
        self._queue.desktop.clipboard = text

    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None:
        self._fullscreen_size = (width, height)

    def leave_fullscreen(self) -> None:
        self._fullscreen_size = None

    def _nothing_to_show(self, *arguments: object, **named: object) -> None:
        pass

    poll = set_title = destroy = _nothing_to_show
    set_cursor_image = show_cursor = lock_cursor = move_cursor = _nothing_to_show
