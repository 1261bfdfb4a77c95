"""What must be asked of a toolkit itself, and only of one that the application has imported.

Toolkits tell the application of a new window or size before the X server knows of it. They run on the main thread, so
no other thread asks them about that.
"""

import ctypes
import importlib
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from d3d2gl.wsi.library import Library


def _loaded(name: str) -> Any:
    return sys.modules.get(name) if threading.current_thread() is threading.main_thread() else None


def send_requests() -> None:
    """Each call waits for an answer from the server, and so for all that was asked before it."""
    if (tkinter := _loaded("tkinter")) and (root := getattr(tkinter, "_default_root", None)):
        with suppress(tkinter.TclError, RuntimeError):
            root.winfo_pointerx()
    for binding in ("PySide6", "PyQt6", "PySide2", "PyQt5"):
        if (qt := _loaded(f"{binding}.QtGui")) and isinstance(qt.QGuiApplication.instance(), qt.QGuiApplication):
            qt.QCursor.pos()


def _with_children(windows: Any) -> Iterator[Any]:
    for window in windows:
        yield window
        yield from _with_children(window.GetChildren())


def wx_window(handle: int, origin: Callable[[], tuple[int, int]]) -> Any:
    """The wx window on GTK that has this handle. Only those in its place are asked, as that makes GTK create one."""
    if sys.platform != "win32" and (wx := _loaded("wx")) and wx.GetApp():
        corner = origin()
        for window in _with_children(wx.GetTopLevelWindows()):
            if window.IsShownOnScreen() and _in_pixels(window, window.ClientToScreen((0, 0))) == corner:
                if window.GetHandle() == handle:
                    return window
    return None


def wx_size(window: Any) -> tuple[int, int] | None:
    """wx on GTK reports a size before it even asks the server for it. None once the window is destroyed."""
    return _in_pixels(window, window.GetClientSize()) if _loaded("wx") and window else None


def _in_pixels(window: Any, pair: Any) -> tuple[int, int]:
    x, y = (round(number * window.GetContentScaleFactor()) for number in pair)
    return x, y


def pygame_handle(surface: object) -> int | None:
    """The native handle behind pygame's display surface, or None for anything else."""
    if not (pygame := sys.modules.get("pygame")) or surface is not pygame.display.get_surface():
        return None
    if sys.platform == "win32":
        return int(pygame.display.get_wm_info()["window"])
    # On X11, ``get_wm_info`` also reads Wayland's fields, which nothing has set, and crashes if one is zero.
    sdl, info = Library(pygame.display.__file__), (ctypes.c_size_t * 32)()  # An ``SDL_SysWMinfo``
    window_id = importlib.import_module("pygame._sdl2.video").Window.from_display_module().id
    sdl("SDL_GetVersion", "p")(info)
    sdl("SDL_GetWindowWMInfo", "pp:i")(sdl("SDL_GetWindowFromID", "u:p")(window_id), info)
    return int(info[8 // ctypes.sizeof(ctypes.c_size_t) + 1])  # After the version, the system and the display
