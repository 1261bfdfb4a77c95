"""Window classes, and the making, styling and finding of windows."""

import ctypes
import os
from ctypes import c_int32, c_uint32, c_void_p
from typing import Annotated, Any

from d3d2gl.win32 import errors, handles
from d3d2gl.win32.memory import as_word
from d3d2gl.win32.system.exporting import *
from d3d2gl.win32.system.queues import *
from d3d2gl.window import ShowWindow, Window
from d3d2gl.window.codes import *
from d3d2gl.window.window import MAX_SIDE

WS_POPUP, WS_CHILD, WS_VISIBLE, WS_MAXIMIZE = 0x80000000, 0x40000000, 0x10000000, 0x1000000
WS_CAPTION, WS_THICKFRAME = 0xC00000, 0x40000
WS_EX_TOPMOST, WS_EX_TRANSPARENT, WS_EX_LAYERED = 0x8, 0x20, 0x80000
CS_DBLCLKS, CW_USEDEFAULT, HWND_MESSAGE, LWA_COLORKEY, LWA_ALPHA = 0x8, -0x80000000, -3, 1, 2
E_HANDLE = signed(0x80070006)
_DEFAULT_SIZE = 800, 600
_FIRST_ATOM = 0xC000

_CLASS_FIELDS = c_uint32, c_void_p, c_int32, c_int32, *[c_void_p] * 6
WNDCLASS, WNDCLASSEX = c_struct(*_CLASS_FIELDS), c_struct(c_uint32, *_CLASS_FIELDS, c_void_p)
CREATESTRUCT = c_struct(*[c_void_p] * 4, *[c_int32] * 5, c_void_p, c_void_p, c_uint32)
DWM_BLURBEHIND = c_struct(c_uint32, c_int32)

#: By name and by atom. Applications that need a window only for ``CreateDevice`` take a control's class.
_classes: dict[str | int, WindowClass] = {name: WindowClass(name, 0) for name in ("static", "button", "edit")}


def _class_key(name: str | int) -> str | int:
    return name.lower() if isinstance(name, str) else name


def _register(fields: list[int], kept: object, form: str) -> int:
    style, procedure, *_, address = fields
    if _class_key(name := read_text(address, form)) in _classes:
        raise Failed(errors.ERROR_CLASS_ALREADY_EXISTS)
    atom = max((each for each in _classes if isinstance(each, int)), default=_FIRST_ATOM) + 1
    _classes[_class_key(name)] = _classes[atom] = WindowClass(str(name), atom, style, procedure, form, kept)
    return atom


@export("user32", "AW")
def RegisterClass(wndclass: Struct, *, form: str) -> int:
    return _register(wndclass.read(WNDCLASS), wndclass, form)


@export("user32", "AW")
def RegisterClassEx(wndclass: Struct, *, form: str) -> int:
    return _register(wndclass.read(WNDCLASSEX)[1:-1], wndclass, form)


@export("user32", "AW")
def UnregisterClass(name: TextOrNumber, instance: Unread) -> bool:
    if not (known := _classes.get(_class_key(name))) or not known.atom:
        raise Failed(errors.ERROR_CLASS_DOES_NOT_EXIST)
    del _classes[known.atom], _classes[known.name.lower()]
    return True


def _looks(longs: dict[int, int]) -> dict[str, bool]:
    """The attributes of a ``Window`` that these styles ask for."""
    style, extended = longs[GWL_STYLE], longs[GWL_EXSTYLE]
    return {
        "resizable": bool(style & WS_THICKFRAME),
        "borderless": style & WS_CAPTION != WS_CAPTION,
        "click_through": extended & (WS_EX_LAYERED | WS_EX_TRANSPARENT) == WS_EX_LAYERED | WS_EX_TRANSPARENT,
    }


def client_size(width: int, height: int) -> tuple[int, int]:
    """Frames take no room here: ``AdjustWindowRect`` adds none, and a window's size is its client area's."""
    return min(max(width, 1), MAX_SIDE), min(max(height, 1), MAX_SIDE)


@export("user32", "AW")
def CreateWindowEx(
    extended: Dword, class_name: TextOrNumber, title: Text, style: Dword, x: Int, y: Int, width: Int, height: Int,
    parent: Int, menu: Word, instance: Word, parameter: Word, *, form: str,
) -> int:  # fmt: skip
    if not (window_class := _classes.get(_class_key(class_name))):
        raise Failed(errors.ERROR_CANNOT_FIND_WND_CLASS)
    if style & WS_CHILD and parent != HWND_MESSAGE:
        raise errors.Unsupported("CreateWindowEx: --win32 has no child windows or controls (WS_CHILD)")
    style |= 0 if style & WS_POPUP else WS_CAPTION
    procedure = window_class.procedure or as_word(exports["user32", "DefWindowProcW"].entry())
    longs = {GWL_WNDPROC: procedure, GWL_HINSTANCE: instance, GWL_HWNDPARENT: parent, GWL_ID: menu, GWL_USERDATA: 0}
    top = TopWindow(window_class, longs | {GWL_STYLE: style, GWL_EXSTYLE: extended})
    size = _DEFAULT_SIZE if width == CW_USEDEFAULT else client_size(width, height)
    top.window = Window(
        *size, title, position=None if x == CW_USEDEFAULT else (x, y), visible=False, procedure=top.receive,
        topmost=bool(extended & WS_EX_TOPMOST), double_clicks=bool(window_class.style & CS_DBLCLKS),
        **_looks(top.longs),
    )  # fmt: skip
    top_windows[top.handle], handles.windows[top.handle] = top, top.window

    texts = [text_buffer(each, form) for each in (title, window_class.name)]
    creation = CREATESTRUCT(parameter, instance, menu, parent, *size[::-1], y, x, style, *map(as_word, texts), extended)
    top.send(WM_NCCREATE, 0, ctypes.addressof(creation))
    if signed(top.send(WM_CREATE, 0, ctypes.addressof(creation))) == -1:
        top.destroy()
    elif style & WS_VISIBLE and not top.is_being_destroyed:
        ShowWindow(top.window, SW_SHOWMAXIMIZED if style & WS_MAXIMIZE else SW_SHOW)
        top.catch_up()
    return 0 if top.is_being_destroyed else top.handle


@export("user32")
def DestroyWindow(top: Hwnd) -> bool:
    top.destroy()
    return True


def _long(top: TopWindow, index: int) -> int:
    if index not in top.longs and index < 0:
        raise Failed(errors.ERROR_INVALID_INDEX)
    value = top.longs.get(index, 0)
    if index == GWL_STYLE:
        return signed(value & ~WS_VISIBLE | WS_VISIBLE * top.window.visible)
    return signed(value & ~WS_EX_TOPMOST | WS_EX_TOPMOST * top.window.topmost) if index == GWL_EXSTYLE else value


@export("user32", "AW", "GetWindowLongPtr")
def GetWindowLong(top: Hwnd, index: Int) -> int:
    return _long(top, index)


#: The application may drop a procedure that it has given to a window.
_procedures: list[object] = []


@export("user32", "AW", "SetWindowLongPtr")
def SetWindowLong(top: Hwnd, index: Int, value: Unread) -> int:
    previous, top.longs[index] = _long(top, index), as_word(value)
    if index == GWL_WNDPROC:
        _procedures.append(value)
    elif index in (GWL_STYLE, GWL_EXSTYLE):
        for name, is_on in _looks(top.longs).items():
            if getattr(top.window, name) != is_on:
                setattr(top.window, name, is_on)
    return previous


@export("user32", "AW")
def SetWindowText(top: Hwnd, text: Text) -> bool:
    top.window.title = text
    return True


@export("user32", "AW")
def GetWindowText(top: Hwnd, buffer: Address, capacity: Int, *, form: str) -> int:
    return write_text(top.window.title, buffer, capacity, form)


@export("user32", "AW")
def GetWindowTextLength(top: Hwnd) -> int:
    return len(top.window.title)


def _find(class_name: str | int, title: str | int, after: int = 0) -> int:
    """Finds only the application's own."""
    for top in list(top_windows.values()):
        has_class = not class_name or _classes.get(_class_key(class_name)) is top.window_class
        if top.handle > after and has_class and (title == 0 or str(title).lower() == top.window.title.lower()):
            return top.handle
    return 0


@export("user32", "AW")
def FindWindow(class_name: TextOrNumber, title: TextOrNumber) -> int:
    return _find(class_name, title)


@export("user32", "AW")
def FindWindowEx(parent: Dword, after: Dword, class_name: TextOrNumber, title: TextOrNumber) -> int:
    return 0 if parent not in (0, handles.DESKTOP) else _find(class_name, title, after)


@export("user32", "AW")
def GetClassName(top: Hwnd, buffer: Address, capacity: Int, *, form: str) -> int:
    return write_text(top.window_class.name, buffer, capacity, form)


@export("user32")
def IsWindow(handle: Dword) -> bool:
    return handle in top_windows or handle == handles.DESKTOP


@export("user32", "", "GetShellWindow")
def GetDesktopWindow() -> int:
    return handles.DESKTOP


@export("user32")
def GetWindowThreadProcessId(top: Hwnd, process: Annotated[Any, pointer_to(c_uint32, optional=True)]) -> int:
    if process is not None:
        process.value = os.getpid()
    return top.queue.thread


# Overlays


@export("user32")
def SetLayeredWindowAttributes(top: Hwnd, key: Dword, alpha: Dword, flags: Dword) -> bool:
    """A colour key is taken as a wish for transparency, which then goes by the back buffer's alpha."""
    top.window.opacity = (alpha & 0xFF) / 255 if flags & LWA_ALPHA else 1.0
    top.window.transparent |= bool(flags & LWA_COLORKEY)
    return True


def _set_transparent(handle: int, is_on: bool) -> int:
    if handle not in top_windows:
        return E_HANDLE
    top_windows[handle].window.transparent = is_on
    return 0


@export("dwmapi")
def DwmExtendFrameIntoClientArea(handle: Dword, margins: Annotated[Any, pointer_to(c_int32 * 4)]) -> int:
    """Margins that are negative, or that meet, make the whole window glass."""
    width, height = top_windows[handle].window.client_size if handle in top_windows else (0, 0)
    left, right, top, bottom = margins
    return _set_transparent(handle, min(margins) < 0 or left + right >= width or top + bottom >= height)


@export("dwmapi")
def DwmEnableBlurBehindWindow(handle: Dword, blur: Struct) -> int:
    return _set_transparent(handle, bool(blur.read(DWM_BLURBEHIND)[1]))


@export("dwmapi")
def DwmIsCompositionEnabled(enabled: Annotated[Any, pointer_to(c_int32)]) -> None:
    enabled.value = True
