"""Each thread's messages, and the windows that they are for."""

import ctypes
import threading
from collections import deque
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from d3d2gl.win32 import handles
from d3d2gl.win32.callers import STDCALL
from d3d2gl.win32.errors import ERROR_INVALID_WINDOW_HANDLE
from d3d2gl.win32.memory import as_word
from d3d2gl.win32.system.exporting import Failed
from d3d2gl.window import Window, desktop
from d3d2gl.window.clock import milliseconds_unread
from d3d2gl.window.codes import *
from d3d2gl.window.keys import Keys
from d3d2gl.window.macros import MAKELPARAM
from d3d2gl.window.message_queue import QUEUE_LIMIT

WM_SHOWWINDOW, WM_NCCREATE, WM_NCDESTROY, WM_TIMER = 0x18, 0x81, 0x82, 0x113
WNDPROC = STDCALL(ctypes.c_ssize_t, ctypes.c_size_t, ctypes.c_uint32, ctypes.c_size_t, ctypes.c_ssize_t)
_INPUT = range(WM_KEYDOWN, WM_SYSCHAR + 1), range(WM_MOUSEMOVE, WM_MOUSEHWHEEL + 1)


class Message(NamedTuple):
    hwnd: int
    message: int
    wParam: int
    lParam: int
    time: int = 0
    #: As they were when it arrived, for ``GetKeyState``.
    keys: Keys | None = None


@dataclass
class Timer:
    interval: int
    due: int
    procedure: int


class Queue:
    def __init__(self) -> None:
        self.thread = threading.get_native_id()
        #: What the loop fetches, and what goes straight to a window's procedure once the thread asks for messages.
        self.posted: deque[Message] = deque(maxlen=QUEUE_LIMIT)
        self.sent: deque[Message] = deque(maxlen=QUEUE_LIMIT)
        self.quit_code: int | None = None
        #: By the window and the id.
        self.timers: dict[tuple[int, int], Timer] = {}

    @property
    def windows(self) -> list["TopWindow"]:
        return [each for each in list(top_windows.values()) if each.queue is self]

    def post(self, hwnd: int, message: int, wParam: int, lParam: int) -> None:
        self.posted.append(Message(hwnd, message, wParam, lParam, milliseconds_unread()))

    def catch_up(self) -> None:
        """Takes in what has happened to the thread's windows, and delivers the part that Windows sends."""
        for each in self.windows[:1]:  # One pump serves all of a thread's windows.
            if not each.window.pump() and each.window.is_open:
                self.quit_code = each.window.exit_code  # The runner's
        while self.sent:
            hwnd, message, wParam, lParam, *_ = self.sent.popleft()
            if (window := top_windows.get(hwnd)) and message == WM_DESTROY:
                window.destroy()
            elif window:
                window.send(message, wParam, lParam)


queues: dict[int, Queue] = {}


def own_queue() -> Queue:
    return queues.get(thread := threading.get_native_id()) or queues.setdefault(thread, Queue())


@dataclass
class WindowClass:
    name: str
    atom: int
    style: int = 0
    #: Zero for the default one.
    procedure: int = 0
    form: str = "W"
    #: The application's structure. It may drop that, and with it the procedure.
    kept: object = None


@dataclass(eq=False)
class TopWindow:
    """A ``Window`` with what Win32 knows of it."""

    window_class: WindowClass
    #: What ``GetWindowLong`` reads, by its index.
    longs: dict[int, int]
    handle: int = field(default_factory=handles.new_handle)
    queue: Queue = field(default_factory=own_queue)
    window: Window = field(init=False)
    requested_size: tuple[int, int] | None = None
    needs_painting: bool = False
    has_been_shown: bool = False
    is_being_destroyed: bool = False

    def send(self, message: int, wParam: int = 0, lParam: int = 0) -> int:
        return int(WNDPROC(self.longs[GWL_WNDPROC])(self.handle, message, wParam, lParam))

    def receive(self, window: Window, message: int, wParam: int, lParam: int) -> None:
        """The ``Window``'s procedure."""
        if message == WM_CHAR and self.window_class.form == "A":
            wParam = chr(wParam).encode("cp1252", "replace")[0]
        arrived = Message(self.handle, message, wParam, lParam, milliseconds_unread(), desktop.current.keys_at_message)
        if any(message in each for each in _INPUT):
            self.queue.posted.append(arrived)
        elif message != WM_CREATE and (self.has_been_shown or message not in (WM_SIZE, WM_MOVE)):
            self.needs_painting |= message in (WM_PAINT, WM_SIZE)
            if message != WM_PAINT:
                self.queue.sent.append(arrived)

    def catch_up(self) -> None:
        """After a change, which Windows tells the procedure of before the call returns."""
        if self.queue is own_queue():
            self.queue.catch_up()
        if self.window.visible and not self.has_been_shown and self.handle in top_windows:
            self.has_been_shown = self.needs_painting = True
            size = MAKELPARAM(*self.window.client_size)
            news = (WM_SHOWWINDOW, 1, 0), (WM_SIZE, self.window.size_state, size)
            self.queue.sent += (Message(self.handle, *each) for each in news)
            self.queue.sent.append(Message(self.handle, WM_MOVE, 0, MAKELPARAM(*self.window.position)))
            self.catch_up()

    def destroy(self) -> None:
        if not self.is_being_destroyed:
            self.is_being_destroyed = True
            try:
                self.send(WM_DESTROY)
                self.send(WM_NCDESTROY)
            finally:
                del top_windows[self.handle]
                self.queue.timers = {key: timer for key, timer in self.queue.timers.items() if key[0] != self.handle}
                self.window.destroy()


GWL_WNDPROC, GWL_HINSTANCE, GWL_HWNDPARENT, GWL_ID = -4, -6, -8, -12
GWL_STYLE, GWL_EXSTYLE, GWL_USERDATA = -16, -20, -21
top_windows: dict[int, TopWindow] = {}


def _top_window(value: Any, form: str) -> TopWindow:
    if window := top_windows.get(as_word(value) & 0xFFFFFFFF):
        return window
    raise Failed(ERROR_INVALID_WINDOW_HANDLE)


Hwnd = Annotated[TopWindow, _top_window]
