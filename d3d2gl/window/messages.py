"""A window's messages, and the queue in which they wait for the program."""

from collections import deque
from dataclasses import dataclass

from d3d2gl.window.codes import *
from d3d2gl.window.desktop import Desktop

_PRESSES = {WM_KEYDOWN, WM_LBUTTONDOWN, WM_RBUTTONDOWN, WM_MBUTTONDOWN, WM_XBUTTONDOWN}
_RELEASES = {WM_KEYUP, WM_LBUTTONUP, WM_RBUTTONUP, WM_MBUTTONUP, WM_XBUTTONUP}
EITHER_SIDE = {VK_SHIFT: (VK_LSHIFT, VK_RSHIFT), VK_CONTROL: (VK_LCONTROL, VK_RCONTROL), VK_MENU: (VK_LMENU, VK_RMENU)}
_WITHOUT_SIDE = {sided: key for key, sides in EITHER_SIDE.items() for sided in sides}
_QUEUE_LIMIT = 10_000  # For programs that never pump


@dataclass(frozen=True, slots=True)
class MSG:
    """A window message, with what Win32 packs into ``wParam`` and ``lParam`` under names. Unused fields are zero."""

    message: int
    #: The ``VK_*`` code of a key or mouse button.
    key: int = 0
    #: Whether a ``WM_KEYDOWN`` comes from holding the key.
    repeat: bool = False
    char: str = ""
    #: The mouse's place in the client area.
    x: int = 0
    y: int = 0
    #: ``WHEEL_DELTA`` for each notch away from the user.
    wheel: int = 0
    width: int = 0
    height: int = 0


class MessageQueue:
    """Keeps the state of the keys and the mouse up to date as messages arrive, before the program reads them."""

    def __init__(self, desktop: Desktop, window_id: int) -> None:
        self._desktop = desktop
        self._window_id = window_id
        self._waiting: deque[MSG] = deque(maxlen=_QUEUE_LIMIT)
        self.mouse = (0, 0)

    def post(self, message: MSG) -> None:
        if message.message in _PRESSES:
            self._desktop.keys_down.add(message.key)
            self._desktop.keys_struck.add(message.key)
        elif message.message in _RELEASES:
            self._desktop.keys_down.discard(message.key)
        if WM_MOUSEMOVE <= message.message <= WM_XBUTTONUP:
            self.move_mouse(message.x, message.y)
        if message.key in _WITHOUT_SIDE:  # Messages say VK_SHIFT; only GetAsyncKeyState tells left from right.
            message = MSG(message.message, _WITHOUT_SIDE[message.key], message.repeat)
        self._waiting.append(message)

    def move_mouse(self, x: int, y: int) -> None:
        self.mouse = (x, y)
        self._desktop.mouse_window = self._window_id

    def take(self) -> list[MSG]:
        return [self._waiting.popleft() for _ in range(len(self._waiting))]
