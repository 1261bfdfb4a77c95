"""The window that stands in for an ``HWND``."""

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.arguments import integer
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.struct_base import WindowHandle
from d3d2gl.current_context import Drawable, Screen
from d3d2gl.window import desktop
from d3d2gl.window.codes import WM_CLOSE, WM_SIZE
from d3d2gl.window.frames import Frame, VirtualFrame
from d3d2gl.window.messages import MSG, MessageQueue
from d3d2gl.window.systems import load_glfw

_MAX_SIDE = 16384


def _size(width: int, height: int) -> tuple[int, int]:
    size = integer(width, "width"), integer(height, "height")
    if not all(1 <= side <= _MAX_SIDE for side in size):
        raise invalid_call(f"Window: the size is {width}x{height}; each side must be from 1 to {_MAX_SIDE}")
    return size


def _title(title: str) -> str:
    if not isinstance(title, str):
        raise wrong_type("title", "a str", title)
    return title


class Window(WindowHandle):
    """A window whose client area has this size. Its message loop is ``while window.pump():``.

    On a high-DPI monitor it is enlarged, but keeps the size and mouse coordinates that the program asked for,
    as on Windows. With ``dpi_aware`` they are the monitor's pixels instead, for a sharper picture.
    """

    def __init__(
        self,
        width: int = 640,
        height: int = 480,
        title: str = "Direct3D 9",
        *,
        resizable: bool = True,
        dpi_aware: bool = False,
    ) -> None:
        size = _size(width, height)
        self._title = _title(title)
        self._desktop = desktop.current
        self._queue = MessageQueue(self._desktop, id(self))
        self.is_virtual = self._desktop.is_virtual
        self.is_open = True
        #: What arrived before the last ``pump``, and whether a ``WM_SIZE`` is among it.
        self.messages: list[MSG] = []
        self.resized = False
        #: The argument of the ``PostQuitMessage`` that ended the loop.
        self.exit_code = 0
        self._frame: Frame
        if self.is_virtual:
            self._frame = VirtualFrame(*size)
        else:
            load_glfw()
            from d3d2gl.window.glfw_frame import GlfwFrame

            self._frame = GlfwFrame(size, title, resizable, dpi_aware, self._queue)
        #: For a device to make its context on. A virtual window has none.
        self.screen: Screen | None = self.drawable.screen if self.drawable else None
        self._reported_size = self.client_size
        self._size_before_fullscreen: tuple[int, int] | None = None
        self._desktop.windows[id(self)] = self
        if self._desktop.cursor_count < 0:
            self.show_cursor(False)

    def pump(self) -> bool:
        """Fetches ``messages``. False once the window is closed, and once for each ``PostQuitMessage``."""
        self._frame.poll(at_once=True)
        self.messages = self._queue.take()
        width, height = size = self.client_size
        self.resized, self._reported_size = size != self._reported_size, size
        if self.resized:
            self.messages.append(MSG(WM_SIZE, width=width, height=height))
        if any(message.message == WM_CLOSE for message in self.messages):
            self.destroy()
        if self._desktop.quit_code is not None:
            self.exit_code, self._desktop.quit_code = self._desktop.quit_code, None
            return False
        return self.is_open

    def poll(self) -> None:
        """Brings the keys and the mouse up to date, and leaves the messages for ``pump``."""
        self._frame.poll(at_once=False)

    def post(self, message: MSG) -> None:
        """Queues a message as if the user had caused it. ``GetAsyncKeyState`` and ``mouse_position`` follow."""
        if not isinstance(message, MSG):
            raise wrong_type("message", "a MSG", message)
        self._queue.post(message)

    def destroy(self) -> None:
        """Closes the window. Its devices go on working, unseen."""
        frame, self._frame = self._frame, VirtualFrame(*self.client_size)
        self.is_open = False
        self._desktop.windows.pop(id(self), None)
        frame.destroy()

    @property
    def client_size(self) -> tuple[int, int]:
        """The size that a zero-sized back buffer takes. A minimised window keeps its last."""
        return self._frame.client_size()

    def resize(self, width: int, height: int) -> None:
        """Asks for another ``client_size``. ``WM_SIZE`` tells when the system has granted it."""
        self._frame.resize(*_size(width, height))

    @property
    def origin(self) -> tuple[int, int]:
        """The screen coordinates of the client area's corner."""
        return self._frame.origin()

    @property
    def mouse_position(self) -> tuple[int, int]:
        """Where in the client area the mouse was last seen."""
        return self._queue.mouse

    @property
    def title(self) -> str:
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        self._title = _title(title)
        self._frame.set_title(title)

    # What devices use

    @property
    def drawable(self) -> Drawable | None:
        """None when the window is virtual or destroyed."""
        return self._frame.drawable

    @property
    def windowed_size(self) -> tuple[int, int]:
        """The ``client_size`` that the window has, or will have again when it leaves full screen."""
        return self._size_before_fullscreen or self.client_size

    def enter_fullscreen(self, width: int, height: int, refresh_rate: int) -> None:
        """Fills the primary monitor, in its closest mode. A refresh rate of 0 means any."""
        self._size_before_fullscreen = self.windowed_size
        self._frame.enter_fullscreen(width, height, refresh_rate)

    def leave_fullscreen(self) -> None:
        self._size_before_fullscreen = None
        self._frame.leave_fullscreen()

    def set_cursor_image(self, rgba: NDArray[np.uint8], hot_x: int, hot_y: int) -> None:
        self._frame.set_cursor_image(rgba, hot_x, hot_y)

    def show_cursor(self, visible: bool) -> None:
        self._frame.show_cursor(visible)

    def set_cursor_position(self, x: int, y: int) -> None:
        """Moves the mouse to these screen coordinates."""
        left, top = self.origin
        self._frame.move_cursor(x - left, y - top)
        self._queue.move_mouse(x - left, y - top)
