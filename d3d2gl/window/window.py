"""The window that stands in for an ``HWND``."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.arguments import integer, real, string, structure
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.structs import POINT
from d3d2gl.current_context import Drawable
from d3d2gl.window import desktop
from d3d2gl.window.codes import *
from d3d2gl.window.frames import Frame, Style, VirtualFrame
from d3d2gl.window.host import HostWindow
from d3d2gl.window.macros import MAKELPARAM
from d3d2gl.window.message_queue import QUEUE_LIMIT, MessageQueue
from d3d2gl.window.messages import MSG, Messages
from d3d2gl.window.systems import load_glfw

Procedure = Callable[["Window", int, int, int], Any]

MAX_SIDE = 16384
#: Windows and X11 keep a window's place in 16 bits.
_FARTHEST = 32767


def _size(width: int, height: int) -> tuple[int, int]:
    size = integer(width, "width"), integer(height, "height")
    if not all(1 <= side <= MAX_SIDE for side in size):
        raise invalid_call(f"Window: the size is {width}x{height}; each side must be from 1 to {MAX_SIDE}")
    return size


def _title(title: str) -> str:
    if not isinstance(title, str):
        raise wrong_type("title", "a str", title)
    return title


def _position(position: tuple[int, int]) -> tuple[int, int]:
    point = structure(POINT, position, "position")
    x, y = (min(max(value, -_FARTHEST), _FARTHEST) for value in (point.x, point.y))
    return x, y


class _StyleFlag:
    """A field of a window's ``Style``, as an attribute that can be assigned."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, window: "Window", owner: type | None = None) -> bool:
        return bool(getattr(window._style, self._name)) if window else False

    def __set__(self, window: "Window", value: bool) -> None:
        window._restyle(window._style._replace(**{self._name: bool(integer(value, self._name))}))


class Window(HostWindow):
    """A window whose client area has this size and position. Its message loop is ``while window.pump():``.

    On a scaled monitor it is enlarged, but keeps the size and mouse coordinates that the application asked for,
    as on Windows. ``dpi_aware`` calls ``SetProcessDPIAware`` once the window has its size, for a sharper picture.
    ``procedure`` is its ``WndProc``, and ``double_clicks`` is its class's ``CS_DBLCLKS``.
    """

    resizable = _StyleFlag()
    #: It has no title bar and no frame, as with ``WS_POPUP``.
    borderless = _StyleFlag()
    topmost = _StyleFlag()
    #: The desktop shines through by the back buffer's alpha, which the colours are taken to be multiplied by.
    transparent = _StyleFlag()
    #: The mouse reaches what lies beneath, as with ``WS_EX_TRANSPARENT``.
    click_through = _StyleFlag()
    visible = _StyleFlag()

    def __init__(
        self,
        width: int = 640,
        height: int = 480,
        title: str = "Direct3D 9",
        *,
        position: tuple[int, int] | None = None,
        resizable: bool = True,
        borderless: bool = False,
        topmost: bool = False,
        transparent: bool = False,
        click_through: bool = False,
        visible: bool = True,
        dpi_aware: bool = False,
        double_clicks: bool = False,
        procedure: Procedure | None = None,
    ) -> None:
        super().__init__()
        size, position = _size(width, height), None if position is None else _position(position)
        self._title = _title(title)
        self._style = Style(*map(bool, (resizable, borderless, topmost, transparent, click_through, visible)))
        if procedure is not None and not callable(procedure):
            raise wrong_type("procedure", "a function of hWnd, msg, wParam and lParam", procedure)
        self.procedure = procedure
        self._thread = threading.current_thread()
        self._desktop = desktop.current
        self._desktop.drop_dead_focus()  # The last window may have been dropped, and not destroyed.
        self.queue = MessageQueue(self._desktop, self, double_clicks)
        self.is_virtual = self._desktop.is_virtual
        self.is_open = True
        #: What arrived before the last ``pump``, and whether the client area's size changed.
        self.messages: list[MSG] = []
        self.resized = False
        #: What is to become those two. If the window has its own loop, it waits for that when another fetches it.
        self._unread: deque[MSG] = deque(maxlen=QUEUE_LIMIT)
        self._has_unread_size = self._has_own_loop = False
        #: The argument of the ``PostQuitMessage`` that ended the loop.
        self.exit_code = 0
        self._size_before_fullscreen: tuple[int, int] | None = None
        self._cursor_image: tuple[NDArray[np.uint8], int, int] | None = None
        self._frame: Frame = self._new_frame(size, position)
        self._desktop.is_dpi_aware |= bool(dpi_aware)
        self.screen = self._frame.drawable.screen if self._frame.drawable else None
        self._reported_size, self._reported_state = self.client_size, SIZE_RESTORED
        self._desktop.windows[id(self)] = self
        self.show_cursor(self._desktop.cursor_count >= 0)
        self._desktop.update_cursor()
        if self.visible and not self.click_through:
            if self.is_virtual:
                self._desktop.focus_window = id(self)
            self.activate()
        if procedure:  # Procedures count on these, to set up and to draw for the first time.
            self.send(MSG(WM_CREATE))
            self.queue.append(self._size_message())
            self.queue.append(MSG(WM_PAINT))

    def _new_frame(self, size: tuple[int, int], position: tuple[int, int] | None) -> Frame:
        self._frame_is_transparent = self.transparent
        if self.is_virtual:
            return VirtualFrame(size, position, self.queue)
        load_glfw()
        from d3d2gl.window.glfw_frame import GlfwFrame

        return GlfwFrame(size, position, self._title, self._style, self.queue)

    def _restyle(self, style: Style) -> None:
        with self._lock:  # Wayland ends a client that presents to a window while it is being hidden.
            self._style = style
            self._frame.set_style(style)
        self._settle_transparency()

    def _settle_transparency(self) -> None:
        """A system's window is transparent from its start or never, so a new one takes the old one's place."""
        if self.transparent == self._frame_is_transparent or self.is_virtual or self.is_fullscreen:
            return
        state = self.size_state
        if self.is_open and state != SIZE_MINIMIZED and self._thread is threading.current_thread():
            with self._lock:
                old, self._frame = self._frame, self._new_frame(self.client_size, self.origin)
                old.destroy()
            if state == SIZE_MAXIMIZED:
                self.size_state = state
            if self._cursor_image:
                self.set_cursor_image(*self._cursor_image)
            self.show_cursor(self._is_cursor_shown)
            self._desktop.update_cursor()
            if self.queue.has_focus:
                self.activate()

    def pump(self) -> bool:
        """Fetches ``messages``, and gives each to the procedure.

        False once the window is closed, and once for each ``PostQuitMessage``.
        """
        if self._desktop.is_cursor_locked:  # The application may have dropped its mouse without a Release.
            self._desktop.update_cursor()
        self._settle_transparency()
        self._frame.poll(at_once=True)
        self._has_own_loop = True
        self._fetch(publish=True)
        for other in list(self._desktop.windows.values()):  # As on Windows, one loop serves every procedure.
            if other is not self and other.procedure and other._thread is threading.current_thread():
                other._fetch(publish=not other._has_own_loop)
        if self._desktop.quit_code is not None:
            self.exit_code, self._desktop.quit_code = self._desktop.quit_code, None
            self.messages.append(MSG(WM_QUIT, wParam=self.exit_code))
            return False
        return self.is_open

    def _fetch(self, publish: bool) -> None:
        if self._frame.is_lost:
            self.destroy()
        size, state = self.client_size, self._frame.size_state()
        self._has_unread_size |= size != self._reported_size
        if (size, state) != (self._reported_size, self._reported_state):
            self._reported_size, self._reported_state = size, state
            self.queue.append(self._size_message())
        self._desktop.keys_at_message = self._desktop.keys
        arrived = self.queue.take()
        self._unread += arrived
        if publish:
            self.messages, self.resized = Messages(self._desktop, self._unread), self._has_unread_size
            self._unread.clear()
            self._has_unread_size = False
        for message in Messages(self._desktop, arrived):
            if self.is_open:
                self.send(message)
                if publish and not self.is_open:
                    self.messages += self.queue.take()  # ``destroy`` has added to them.

    def _size_message(self) -> MSG:
        (width, height), state = self._reported_size, self._reported_state
        lParam = 0 if state == SIZE_MINIMIZED else MAKELPARAM(width, height)
        return MSG(WM_SIZE, width=width, height=height, wParam=state, lParam=lParam)

    def send(self, message: MSG) -> Any:
        """Has the procedure handle a message at once, and returns its result."""
        if self.procedure:
            return self.procedure(self, message.message, message.wParam, message.lParam)
        return self.handle_by_default(message.message)

    def handle_by_default(self, message: int) -> int:
        if message == WM_CLOSE:
            self.destroy()
        return 0

    def poll(self) -> None:
        """Brings the keys and the mouse up to date, and leaves the messages for ``pump``."""
        self._frame.poll(at_once=False)

    def post(self, message: MSG) -> None:
        """Queues a message as if the user had caused it. The state of the keys and the mouse follows."""
        if not isinstance(message, MSG):
            raise wrong_type("message", "a MSG", message)
        if message.message == WM_MOUSEMOVE:
            x, y = self.mouse_position
            self._desktop.raw_input.move(message.x - x, message.y - y)
        if message.message == WM_QUIT:
            self._desktop.quit_code = message.wParam
        else:
            self.queue.post(message)

    def destroy(self) -> None:
        """Closes the window. Its devices go on working, unseen."""
        if not self.is_open:
            return
        self.is_open = False
        self.queue.append(MSG(WM_DESTROY))
        try:
            self.send(MSG(WM_DESTROY))
        finally:
            with self._lock:
                frame, self._frame = self._frame, VirtualFrame(self.client_size, None, self.queue)
                self._reported_state = SIZE_RESTORED
                self._desktop.windows.pop(id(self), None)
                frame.destroy()
            self._desktop.drop_dead_focus()

    @property
    def client_size(self) -> tuple[int, int]:
        """A minimised window keeps its last."""
        return self._frame.client_size()

    def resize(self, width: int, height: int) -> None:
        """Asks for another ``client_size``. ``WM_SIZE`` tells when the system has granted it."""
        self._frame.resize(*_size(width, height))

    @property
    def position(self) -> tuple[int, int]:
        """The screen coordinates of the client area's corner. ``WM_MOVE`` tells when new ones have been granted."""
        return self.origin

    @position.setter
    def position(self, position: tuple[int, int]) -> None:
        self._frame.move(*_position(position))

    def activate(self) -> None:
        """Asks the system to bring the window to the front, and to give it the keyboard."""
        if self.is_open and self.visible:
            self._frame.focus()

    @property
    def size_state(self) -> int:
        """``SIZE_RESTORED``, ``SIZE_MINIMIZED`` or ``SIZE_MAXIMIZED``. ``WM_SIZE`` tells when a new one holds."""
        return self._frame.size_state()

    @size_state.setter
    def size_state(self, state: int) -> None:
        if state not in (SIZE_RESTORED, SIZE_MINIMIZED, SIZE_MAXIMIZED):
            raise invalid_call(f"size_state is {state!r}; it must be SIZE_RESTORED, SIZE_MINIMIZED or SIZE_MAXIMIZED")
        self._frame.set_size_state(state)

    @property
    def origin(self) -> tuple[int, int]:
        return self._frame.origin()

    @property
    def borders(self) -> tuple[int, int, int, int]:
        return self._frame.borders()

    @property
    def mouse_position(self) -> tuple[int, int]:
        """Where in the client area the mouse was last seen."""
        return self.queue.mouse

    @property
    def clipboard(self) -> str:
        """The clipboard's text, or "" if it has none. Only the window's own thread can read it."""
        return self._frame.clipboard()

    @clipboard.setter
    def clipboard(self, text: str) -> None:
        self._frame.set_clipboard(string(text, "clipboard"))

    @property
    def opacity(self) -> float:
        """From 0 to 1, for the whole window with its frame."""
        return self._style.opacity

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        if not 0 <= (value := real(opacity, "opacity")) <= 1:
            raise invalid_call(f"opacity is {opacity}; it must be from 0 to 1")
        self._restyle(self._style._replace(opacity=value))

    @property
    def title(self) -> str:
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        self._title = _title(title)
        self._frame.set_title(title)

    # What devices use

    def _drawable(self) -> Drawable | None:
        return self._frame.drawable if self.visible and self._frame.is_shown else None

    @property
    def windowed_size(self) -> tuple[int, int]:
        return self._size_before_fullscreen or self.client_size

    @property
    def is_fullscreen(self) -> bool:
        return self._size_before_fullscreen is not None

    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None:
        self._size_before_fullscreen = self.windowed_size
        self.visible = True
        self._frame.enter_fullscreen(width, height, refresh_rate)

    def leave_fullscreen(self) -> None:
        self._size_before_fullscreen = None
        self._frame.leave_fullscreen()

    def set_cursor_image(self, rgba: NDArray[np.uint8], hot_x: int, hot_y: int) -> None:
        self._cursor_image = rgba, hot_x, hot_y
        self._frame.set_cursor_image(rgba, hot_x, hot_y)

    def show_cursor(self, visible: bool) -> None:
        self._is_cursor_shown = visible
        self._frame.show_cursor(visible)

    def lock_cursor(self, locked: bool) -> None:
        self._frame.lock_cursor(locked)

    def set_cursor_position(self, x: int, y: int) -> None:
        left, top = self.origin
        self._frame.move_cursor(x - left, y - top)
        self.queue.move_mouse(x - left, y - top)
