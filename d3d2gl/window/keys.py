"""The keys and mouse buttons: their other numbers, and which are down."""

from typing import NamedTuple

from d3d2gl.window.codes import *

EITHER_SIDE = {VK_SHIFT: (VK_LSHIFT, VK_RSHIFT), VK_CONTROL: (VK_LCONTROL, VK_RCONTROL), VK_MENU: (VK_LMENU, VK_RMENU)}
WITHOUT_SIDE = {sided: key for key, sides in EITHER_SIDE.items() for sided in sides}

#: A scan code tells a key's place, as DirectInput's ``DIK_*`` do. These runs of them are a US keyboard's.
_RUNS = {
    0x01: [VK_ESCAPE, *b"1234567890", VK_OEM_MINUS, VK_OEM_PLUS, VK_BACK],
    0x0F: [VK_TAB, *b"QWERTYUIOP", VK_OEM_4, VK_OEM_6, VK_RETURN],
    0x1D: [VK_LCONTROL, *b"ASDFGHJKL", VK_OEM_1, VK_OEM_7, VK_OEM_3],
    0x2A: [VK_LSHIFT, VK_OEM_5, *b"ZXCVBNM", VK_OEM_COMMA, VK_OEM_PERIOD, VK_OEM_2, VK_RSHIFT],
    0x37: [VK_MULTIPLY, VK_LMENU, VK_SPACE, VK_CAPITAL, *range(VK_F1, VK_F11), VK_NUMLOCK, VK_SCROLL],
    0x47: [VK_NUMPAD7, VK_NUMPAD8, VK_NUMPAD9, VK_SUBTRACT, VK_NUMPAD4, VK_NUMPAD5, VK_NUMPAD6, VK_ADD],
    0x4F: [VK_NUMPAD1, VK_NUMPAD2, VK_NUMPAD3, VK_NUMPAD0, VK_DECIMAL],
    0x56: [VK_OEM_102, VK_F11, VK_F12],
    0x64: [VK_F13, VK_F14, VK_F15],
    0xB7: [VK_SNAPSHOT, VK_RMENU],
    0xC7: [VK_HOME, VK_UP, VK_PRIOR],
    0xCF: [VK_END, VK_DOWN, VK_NEXT, VK_INSERT, VK_DELETE],
    0xDB: [VK_LWIN, VK_RWIN, VK_APPS],
}
SCAN_CODES = {key: code for first, keys in _RUNS.items() for code, key in enumerate(keys, first)}
SCAN_CODES |= {VK_RCONTROL: 0x9D, VK_DIVIDE: 0xB5, VK_PAUSE: 0xC5, VK_LEFT: 0xCB, VK_RIGHT: 0xCD}
SCAN_CODES |= {key: SCAN_CODES[left] for key, (left, _) in EITHER_SIDE.items()}
KEYPAD_ENTER = 0x9C


class Button(NamedTuple):
    down: int
    up: int
    double_click: int
    flag: int


#: In DirectInput's order.
BUTTONS = {
    VK_LBUTTON: Button(WM_LBUTTONDOWN, WM_LBUTTONUP, WM_LBUTTONDBLCLK, MK_LBUTTON),
    VK_RBUTTON: Button(WM_RBUTTONDOWN, WM_RBUTTONUP, WM_RBUTTONDBLCLK, MK_RBUTTON),
    VK_MBUTTON: Button(WM_MBUTTONDOWN, WM_MBUTTONUP, WM_MBUTTONDBLCLK, MK_MBUTTON),
    VK_XBUTTON1: Button(WM_XBUTTONDOWN, WM_XBUTTONUP, WM_XBUTTONDBLCLK, MK_XBUTTON1),
    VK_XBUTTON2: Button(WM_XBUTTONDOWN, WM_XBUTTONUP, WM_XBUTTONDBLCLK, MK_XBUTTON2),
}
_MOUSE_FLAGS = {key: button.flag for key, button in BUTTONS.items()} | {VK_SHIFT: MK_SHIFT, VK_CONTROL: MK_CONTROL}


def with_sides(key: int) -> set[int]:
    return {key, *EITHER_SIDE.get(key, ())}


class Keys(NamedTuple):
    """The keys and buttons at one moment, by ``VK_*`` code."""

    down: frozenset[int] = frozenset()
    #: Each press toggles a key, as everyone knows of Caps Lock.
    toggled: frozenset[int] = frozenset()

    def is_down(self, key: int) -> bool:
        return not self.down.isdisjoint(with_sides(key))

    def pressed(self, key: int) -> "Keys":
        if key in self.down:
            return self
        return Keys(self.down | {key}, self.toggled ^ {key, WITHOUT_SIDE.get(key, key)})

    def released(self, key: int) -> "Keys":
        return Keys(self.down - {key}, self.toggled)

    @property
    def mouse_flags(self) -> int:
        """The ``MK_*`` state."""
        return sum(flag for key, flag in _MOUSE_FLAGS.items() if self.is_down(key))
