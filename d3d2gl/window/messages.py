"""A window's message, both as Win32 packs it and under names."""

import sys
import weakref
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from d3d2gl.api.errors import wrong_type
from d3d2gl.api.struct_base import WindowHandle, window_behind
from d3d2gl.window.codes import *
from d3d2gl.window.keys import BUTTONS, SCAN_CODES, Keys
from d3d2gl.window.macros import *

if TYPE_CHECKING:
    from d3d2gl.window.desktop import Desktop
    from d3d2gl.window.window import Window

KEY_PRESSES, KEY_RELEASES = (WM_KEYDOWN, WM_SYSKEYDOWN), (WM_KEYUP, WM_SYSKEYUP)
WHEEL_MESSAGES = WM_MOUSEWHEEL, WM_MOUSEHWHEEL
MOUSE_MESSAGES = range(WM_MOUSEMOVE, WM_MOUSEHWHEEL + 1)
_X_BUTTON_MESSAGES = BUTTONS[VK_XBUTTON1][:3]
_BUTTON_OF = {message: key for key, button in reversed(BUTTONS.items()) for message in button[:3]}
_UNSET: Any = None
_WINDOWS_ORDER = "hwnd", "message", "wParam", "lParam", "time"


@dataclass(frozen=True, slots=True)
class _Fields:
    message: int = 0
    #: The ``VK_*`` code of a key or mouse button.
    key: int = 0
    #: Whether a ``WM_KEYDOWN`` comes from holding the key.
    repeat: bool = False
    char: str = ""
    #: The mouse's place in the client area, or for ``WM_MOVE`` the client area's on the screen.
    x: int = 0
    y: int = 0
    #: ``WHEEL_DELTA`` for each notch away from the user, or to the right.
    wheel: int = 0
    width: int = 0
    height: int = 0
    # Messages are equal if their named fields are.
    wParam: int = field(default=_UNSET, compare=False, kw_only=True)
    lParam: int = field(default=_UNSET, compare=False, kw_only=True)
    #: When it arrived, by ``timeGetTime``.
    time: int = field(default=0, compare=False, kw_only=True)
    _window: "weakref.ref[Window] | None" = field(default=None, compare=False, kw_only=True, repr=False)
    _keys: Keys | None = field(default=None, compare=False, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        if self.wParam is None and self.lParam is None:
            fields: dict[str, Any] = {"key": self.key or _BUTTON_OF.get(self.message, 0)}
            fields["wParam"], fields["lParam"] = packed(self, Keys())
        else:
            fields = {"wParam": self.wParam or 0, "lParam": self.lParam or 0}
            unpacked = _unpacked(self.message, **fields) if self._keys is None else {}
            fields |= {name: value for name, value in unpacked.items() if not getattr(self, name)}
        for name, value in fields.items():
            object.__setattr__(self, name, value)

    @property
    def hwnd(self) -> "Window | None":
        return self._window() if self._window else None


class MSG(_Fields):
    """``MSG(hwnd, message, wParam, lParam, time)`` as on Windows, or ``MSG(message, key, x=..., ...)`` by named fields.

    Either kind of field follows from the other. Unused fields are zero.
    """

    __slots__ = ()

    def __init__(self, *fields: "Window | int | None", hwnd: "Window | None" = None, **named: Any) -> None:
        if fields and (len(fields) > 2 or not fields[0] or isinstance(fields[0], WindowHandle)):
            if len(fields) > len(_WINDOWS_ORDER):
                raise TypeError(f"MSG takes {', '.join(_WINDOWS_ORDER)}; give the other fields by name")
            named |= zip(_WINDOWS_ORDER, fields, strict=False)
            hwnd, fields = named.pop("hwnd"), ()
        if hwnd:
            if not isinstance(hwnd := window_behind(hwnd), WindowHandle):
                raise wrong_type("MSG's hwnd", "a Window or None", hwnd)
            named["_window"] = weakref.ref(hwnd)
        super().__init__(*fields, **named)  # type: ignore[arg-type]


def packed(message: _Fields, keys: Keys, scan_code: int = 0, origin: tuple[int, int] = (0, 0)) -> tuple[int, int]:
    """``wParam`` and ``lParam`` for the named fields, with these keys down."""
    kind = message.message
    if kind in KEY_PRESSES or kind in KEY_RELEASES:
        scan_code = scan_code or SCAN_CODES.get(message.key, 0)
        flags = scan_code & 0x7F | KF_EXTENDED * (scan_code >> 7) | KF_ALTDOWN * keys.is_down(VK_MENU)
        flags |= KF_REPEAT | KF_UP if kind in KEY_RELEASES else KF_REPEAT * message.repeat
        return message.key, MAKELPARAM(1, flags)
    if kind in WHEEL_MESSAGES:  # These alone have screen coordinates.
        return MAKEWPARAM(keys.mouse_flags, message.wheel), MAKELPARAM(origin[0] + message.x, origin[1] + message.y)
    if kind in MOUSE_MESSAGES:
        x_button = (XBUTTON2 if message.key == VK_XBUTTON2 else XBUTTON1) if kind in _X_BUTTON_MESSAGES else 0
        return MAKEWPARAM(keys.mouse_flags, x_button), MAKELPARAM(message.x, message.y)
    if kind == WM_CHAR:
        return ord(message.char[:1] or "\0"), 1
    return 0, MAKELPARAM(message.width, message.height) if kind == WM_SIZE else MAKELPARAM(message.x, message.y)


def _unpacked(kind: int, wParam: int, lParam: int) -> dict[str, Any]:
    if kind in KEY_PRESSES or kind in KEY_RELEASES:
        return {"key": wParam, "repeat": kind in KEY_PRESSES and bool(HIWORD(lParam) & KF_REPEAT)}
    if kind == WM_CHAR:
        return {"char": chr(wParam) if 0 <= wParam <= sys.maxunicode else ""}
    if kind == WM_SIZE:
        return {"width": LOWORD(lParam), "height": HIWORD(lParam)}
    if kind != WM_MOVE and kind not in MOUSE_MESSAGES:
        return {}
    is_second = kind in _X_BUTTON_MESSAGES and GET_XBUTTON_WPARAM(wParam) == XBUTTON2
    return {
        "key": VK_XBUTTON2 if is_second else _BUTTON_OF.get(kind, 0),
        "x": GET_X_LPARAM(lParam),
        "y": GET_Y_LPARAM(lParam),
        "wheel": GET_WHEEL_DELTA_WPARAM(wParam) if kind in WHEEL_MESSAGES else 0,
    }


class Messages(list[MSG]):
    """While a loop is at one of these, ``GetKeyState`` tells the keys as they were when it arrived."""

    def __init__(self, desktop: "Desktop", messages: Iterable[MSG] = ()) -> None:
        super().__init__(messages)
        self._desktop = desktop

    def __iter__(self) -> Iterator[MSG]:
        latest = self._desktop.keys_at_message
        try:
            for message in super().__iter__():
                self._desktop.keys_at_message = message._keys or latest
                yield message
        finally:
            self._desktop.keys_at_message = latest
