"""The message loop, painting and timers."""

import time
from ctypes import c_int32, c_size_t, c_ssize_t, c_uint32, c_void_p

import d3d2gl
from d3d2gl import POINT, RECT
from d3d2gl.win32 import errors, handles
from d3d2gl.win32.system import gdi
from d3d2gl.win32.system.exporting import *
from d3d2gl.win32.system.queues import *
from d3d2gl.window import desktop
from d3d2gl.window.clock import milliseconds_unread
from d3d2gl.window.codes import *

MSG = c_struct(c_void_p, c_uint32, c_size_t, c_ssize_t, c_uint32, POINT)
PAINTSTRUCT = c_struct(c_void_p, c_int32, RECT)
PM_REMOVE, HTCLIENT, SC_CLOSE, SC_MINIMIZE, SC_MAXIMIZE, SC_RESTORE = 1, 1, 0xF060, 0xF020, 0xF030, 0xF120
_SIZE_COMMANDS = {SC_MINIMIZE: SW_MINIMIZE, SC_MAXIMIZE: SW_MAXIMIZE, SC_RESTORE: SW_RESTORE}
RDW_INVALIDATE, RDW_INTERNALPAINT, RDW_VALIDATE, RDW_UPDATENOW = 1, 2, 8, 0x100
INFINITE, WAIT_TIMEOUT = 0xFFFFFFFF, 258
_IDLE_SECONDS, _SHORTEST_TIMER = 0.004, 10


def _next_message(hwnd: int, first: int, last: int, removes: bool) -> Message | None:
    """In Windows' order: posted messages and input, the end, painting, and timers."""
    queue = own_queue()

    def is_wanted(message: Message) -> bool:
        return hwnd in (0, message.hwnd) and (first <= message.message <= last or not first and not last)

    def first_posted() -> Message | None:
        posted = queue.posted  # Another thread may append to it, which an iterator would not survive.
        return next(filter(is_wanted, map(posted.__getitem__, range(len(posted)))), None)

    if not first_posted():
        queue.catch_up()
    if message := first_posted():
        if removes:
            queue.posted.remove(message)
        return message
    now = milliseconds_unread()
    if queue.quit_code is not None:
        message = Message(0, WM_QUIT, queue.quit_code, 0, now)
        queue.quit_code = None if removes else queue.quit_code
        return message
    for top in queue.windows:
        if top.needs_painting and top.window.visible and is_wanted(message := Message(top.handle, WM_PAINT, 0, 0, now)):
            return message
    for (handle, number), timer in sorted(queue.timers.items(), key=lambda item: item[1].due):
        if timer.due <= d3d2gl.timeGetTime():
            if is_wanted(message := Message(handle, WM_TIMER, number, timer.procedure, now)):
                timer.due = now + timer.interval if removes else timer.due
                return message
    return None


def _deliver(message: Message, target: Fields) -> None:
    desktop.current.keys_at_message = message.keys or desktop.current.keys_at_message
    mouse = desktop.current.window_with_mouse()
    place = d3d2gl.ClientToScreen(mouse, mouse.mouse_position) if mouse and message.keys else POINT()
    target.write(MSG, *message[:5], bytes(place))


def _wait() -> None:
    """A headless run gets no input, so there time skips to the next timer, or else the windows are painted again."""
    queue = own_queue()
    if d3d2gl.runs_headless() and queue.timers:
        d3d2gl.Sleep(max(min(timer.due for timer in queue.timers.values()) - milliseconds_unread(), 0))
        return
    time.sleep(_IDLE_SECONDS)
    for top in queue.windows:
        top.needs_painting |= d3d2gl.runs_headless()


@export("user32", "AW")
def PeekMessage(target: Struct, hwnd: Dword, first: Dword, last: Dword, flags: Dword) -> bool:
    if message := _next_message(hwnd, first, last, bool(flags & PM_REMOVE)):
        _deliver(message, target)
    return bool(message)


@export("user32", "AW")
def GetMessage(target: Struct, hwnd: Dword, first: Dword, last: Dword) -> int:
    while not (message := _next_message(hwnd, first, last, removes=True)):
        if hwnd and hwnd not in top_windows:
            return errors.fail(errors.ERROR_INVALID_WINDOW_HANDLE) - 1
        _wait()
    _deliver(message, target)
    return message.message != WM_QUIT


@export("user32")
def WaitMessage() -> bool:
    while not _next_message(0, 0, 0, removes=False):
        _wait()
    return True


@export("user32")
def MsgWaitForMultipleObjects(count: Dword, objects: Unread, waits_for_all: Unread, milliseconds: Dword) -> int:
    return MsgWaitForMultipleObjectsEx(count, objects, milliseconds)


@export("user32")
def MsgWaitForMultipleObjectsEx(count: Dword, objects: Unread, milliseconds: Dword) -> int:
    """A message of any kind ends the wait."""
    if count:
        raise errors.Unsupported("MsgWaitForMultipleObjects: --win32 has no objects to wait for, so nCount must be 0")
    deadline = milliseconds_unread() + milliseconds
    while not _next_message(0, 0, 0, removes=False):
        if milliseconds == INFINITE:
            _wait()
        elif milliseconds_unread() < deadline:
            d3d2gl.Sleep(1)
        else:
            return WAIT_TIMEOUT
    return 0


@export("user32")
def TranslateMessage(message: Struct) -> bool:
    """``WM_CHAR`` is in the queue already."""
    return message.read(MSG)[1] in (WM_KEYDOWN, WM_KEYUP, WM_SYSKEYDOWN, WM_SYSKEYUP)


@export("user32", "AW")
def DispatchMessage(message: Struct) -> int:
    hwnd, code, wParam, lParam, *_ = message.read(MSG)
    if code == WM_TIMER and lParam and (timer := own_queue().timers.get((hwnd, wParam))) and timer.procedure:
        WNDPROC(timer.procedure)(hwnd, code, wParam, milliseconds_unread())
    elif top := top_windows.get(hwnd):
        return top.send(code, wParam, lParam)
    return 0


@export("user32", "AW")
def DefWindowProc(top: Hwnd, message: Dword, wParam: Word, lParam: Word) -> int:
    if message == WM_CLOSE:
        top.destroy()
    elif message == WM_PAINT:
        top.needs_painting = False
    elif message == WM_SYSCOMMAND and wParam & 0xFFF0 == SC_CLOSE:
        top.send(WM_CLOSE)
    elif message == WM_SYSCOMMAND and wParam & 0xFFF0 in _SIZE_COMMANDS:
        d3d2gl.ShowWindow(top.window, _SIZE_COMMANDS[wParam & 0xFFF0])
    return HTCLIENT if message == WM_NCHITTEST else message == WM_NCCREATE


@export("user32", "AW")
def CallWindowProc(procedure: Address, hwnd: Dword, message: Dword, wParam: Word, lParam: Word) -> int:
    return int(WNDPROC(procedure)(hwnd, message, wParam, lParam))


@export("user32", "AW")
def SendMessage(top: Hwnd, message: Dword, wParam: Word, lParam: Word) -> int:
    return top.send(message, wParam, lParam)


@export("user32", "AW")
def PostMessage(hwnd: Dword, message: Dword, wParam: Word, lParam: Word) -> bool:
    if hwnd and hwnd not in top_windows:
        raise Failed(errors.ERROR_INVALID_WINDOW_HANDLE)
    (top_windows[hwnd].queue if hwnd else own_queue()).post(hwnd, message, wParam, lParam)
    return True


@export("user32", "AW")
def PostThreadMessage(thread: Dword, message: Dword, wParam: Word, lParam: Word) -> bool:
    if thread not in queues:
        raise Failed(errors.ERROR_INVALID_THREAD_ID)
    queues[thread].post(0, message, wParam, lParam)
    return True


@export("user32")
def PostQuitMessage(code: Int) -> None:
    own_queue().quit_code = code


# Painting


@export("user32")
def InvalidateRect(hwnd: Dword, rect: Unread, erases: Unread) -> bool:
    for top in list(top_windows.values()):
        top.needs_painting |= hwnd in (0, top.handle)
    return True


@export("user32")
def ValidateRect(top: Hwnd, rect: Unread) -> bool:
    top.needs_painting = False
    return True


@export("user32")
def UpdateWindow(top: Hwnd) -> bool:
    if top.needs_painting and top.window.visible:
        top.send(WM_PAINT)
    return True


@export("user32")
def RedrawWindow(top: Hwnd, rect: Unread, region: Unread, flags: Dword) -> bool:
    if flags & (RDW_INVALIDATE | RDW_INTERNALPAINT | RDW_VALIDATE):
        top.needs_painting = not flags & RDW_VALIDATE
    return UpdateWindow(top) if flags & RDW_UPDATENOW else True


@export("user32")
def BeginPaint(top: Hwnd, paint: Struct) -> int:
    top.needs_painting = False
    paint.write(PAINTSTRUCT, gdi.SCREEN, False, bytes(d3d2gl.GetClientRect(top.window)))
    return gdi.SCREEN


@export("user32")
def EndPaint(top: Hwnd, paint: Unread) -> bool:
    return True


# Timers


@export("user32")
def SetTimer(hwnd: Dword, number: Word, milliseconds: Dword, procedure: Word) -> int:
    if hwnd and hwnd not in top_windows:
        raise Failed(errors.ERROR_INVALID_WINDOW_HANDLE)
    timers = (top_windows[hwnd].queue if hwnd else own_queue()).timers
    number = number if hwnd or (0, number) in timers else handles.new_handle()
    interval = max(milliseconds, _SHORTEST_TIMER)
    timers[hwnd, number] = Timer(interval, milliseconds_unread() + interval, procedure)
    return number or 1


@export("user32")
def KillTimer(hwnd: Dword, number: Word) -> bool:
    return any(queue.timers.pop((hwnd, number), None) for queue in list(queues.values()))
