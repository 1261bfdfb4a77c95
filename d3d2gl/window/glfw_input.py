"""Turns GLFW's keyboard and mouse events into Win32's messages."""

import string
import sys
from typing import Any

import glfw

from d3d2gl.window.codes import *
from d3d2gl.window.keys import BUTTONS, KEYPAD_ENTER, SCAN_CODES
from d3d2gl.window.message_queue import MessageQueue
from d3d2gl.window.messages import MSG

_NAMED_KEYS = {
    "BACKSPACE": VK_BACK, "TAB": VK_TAB, "ENTER": VK_RETURN, "KP_ENTER": VK_RETURN, "PAUSE": VK_PAUSE,
    "CAPS_LOCK": VK_CAPITAL, "ESCAPE": VK_ESCAPE, "SPACE": VK_SPACE, "PAGE_UP": VK_PRIOR, "PAGE_DOWN": VK_NEXT,
    "END": VK_END, "HOME": VK_HOME, "LEFT": VK_LEFT, "UP": VK_UP, "RIGHT": VK_RIGHT, "DOWN": VK_DOWN,
    "PRINT_SCREEN": VK_SNAPSHOT, "INSERT": VK_INSERT, "DELETE": VK_DELETE, "LEFT_SUPER": VK_LWIN,
    "RIGHT_SUPER": VK_RWIN, "MENU": VK_APPS, "KP_MULTIPLY": VK_MULTIPLY, "KP_ADD": VK_ADD, "KP_SUBTRACT": VK_SUBTRACT,
    "KP_DECIMAL": VK_DECIMAL, "KP_DIVIDE": VK_DIVIDE, "NUM_LOCK": VK_NUMLOCK, "SCROLL_LOCK": VK_SCROLL,
    "LEFT_SHIFT": VK_LSHIFT, "RIGHT_SHIFT": VK_RSHIFT, "LEFT_CONTROL": VK_LCONTROL, "RIGHT_CONTROL": VK_RCONTROL,
    "LEFT_ALT": VK_LMENU, "RIGHT_ALT": VK_RMENU, "SEMICOLON": VK_OEM_1, "EQUAL": VK_OEM_PLUS, "COMMA": VK_OEM_COMMA,
    "MINUS": VK_OEM_MINUS, "PERIOD": VK_OEM_PERIOD, "SLASH": VK_OEM_2, "GRAVE_ACCENT": VK_OEM_3,
    "LEFT_BRACKET": VK_OEM_4, "BACKSLASH": VK_OEM_5, "RIGHT_BRACKET": VK_OEM_6, "APOSTROPHE": VK_OEM_7,
    "WORLD_1": VK_OEM_102, "WORLD_2": VK_OEM_102,
    **{name: ord(name) for name in string.ascii_uppercase + string.digits},
    **{f"KP_{digit}": VK_NUMPAD0 + digit for digit in range(10)},
    **{f"F{number}": VK_F1 + number - 1 for number in range(1, 25)},
}  # fmt: skip
_BY_PLACE = {getattr(glfw, f"KEY_{name}"): key for name, key in _NAMED_KEYS.items()}
# GLFW numbers keys by their place on a US keyboard. Windows numbers these by their label.
_BY_LABEL = {letter: ord(letter.upper()) for letter in string.ascii_lowercase}
_BY_LABEL |= {"+": VK_OEM_PLUS, ",": VK_OEM_COMMA, "-": VK_OEM_MINUS, ".": VK_OEM_PERIOD}
_BUTTONS = {
    glfw.MOUSE_BUTTON_LEFT: VK_LBUTTON,
    glfw.MOUSE_BUTTON_RIGHT: VK_RBUTTON,
    glfw.MOUSE_BUTTON_MIDDLE: VK_MBUTTON,
    glfw.MOUSE_BUTTON_4: VK_XBUTTON1,
    glfw.MOUSE_BUTTON_5: VK_XBUTTON2,
}
#: From 0 to 9, and then the point. Macs have no Num Lock.
_NAVIGATION = VK_INSERT, VK_END, VK_DOWN, VK_NEXT, VK_LEFT, VK_CLEAR, VK_RIGHT, VK_HOME, VK_UP, VK_PRIOR, VK_DELETE
_WITHOUT_NUM_LOCK = {} if sys.platform == "darwin" else dict(enumerate(_NAVIGATION, glfw.KEY_KP_0))
_LOCKS = {VK_CAPITAL: glfw.MOD_CAPS_LOCK, VK_NUMLOCK: glfw.MOD_NUM_LOCK}


def virtual_key(key: int, label: str | None) -> int | None:
    """The ``VK_*`` code of a GLFW key that has this label in the user's layout."""
    is_digit_or_keypad = glfw.KEY_0 <= key <= glfw.KEY_9 or key >= glfw.KEY_KP_0
    return _BY_LABEL[label] if label in _BY_LABEL and not is_digit_or_keypad else _BY_PLACE.get(key)


def _control_character(key: int, modifiers: int) -> str:
    """Windows sends WM_CHAR for these, and GLFW does not."""
    if modifiers & glfw.MOD_ALT:
        return ""
    if modifiers & glfw.MOD_CONTROL and chr(key) in string.ascii_uppercase:
        return chr(key - ord("@"))
    return chr(key) if key in (VK_BACK, VK_TAB, VK_RETURN, VK_ESCAPE) else ""


def forward_input(handle: Any, queue: MessageQueue) -> None:
    """The mouse's motion is left to the frame."""
    pressed_as: dict[int, int] = {}  # Num Lock may change while a key is down.

    def on_key(_: Any, key: int, scancode: int, action: int, modifiers: int) -> None:
        code = virtual_key(key, glfw.get_key_name(key, scancode)) if key != glfw.KEY_UNKNOWN else None
        if not code:
            return
        place = KEYPAD_ENTER if key == glfw.KEY_KP_ENTER else SCAN_CODES.get(_BY_PLACE.get(key, code), 0)
        if action == glfw.RELEASE:
            queue.post(MSG(WM_KEYUP, pressed_as.pop(key, code)), place)
            return
        if action == glfw.PRESS:
            pressed_as[key] = code if modifiers & glfw.MOD_NUM_LOCK else _WITHOUT_NUM_LOCK.get(key, code)
        code = pressed_as.get(key, code)
        if code not in _LOCKS:  # Systems differ in whether a lock key's own event shows its effect.
            queue.set_locks({lock: bool(modifiers & bit) for lock, bit in _LOCKS.items()})
        queue.post(MSG(WM_KEYDOWN, code, repeat=action == glfw.REPEAT), place)
        if character := _control_character(code, modifiers):
            queue.post(MSG(WM_CHAR, char=character))

    def post_at_mouse(message: int, key: int = 0, wheel: int = 0) -> None:
        x, y = queue.mouse
        queue.post(MSG(message, key, x=x, y=y, wheel=wheel))

    def on_button(_: Any, button: int, action: int, modifiers: int) -> None:
        if key := _BUTTONS.get(button):
            post_at_mouse(BUTTONS[key].down if action == glfw.PRESS else BUTTONS[key].up, key)

    def on_scroll(_: Any, leftwards: float, away: float) -> None:
        for message, notches in ((WM_MOUSEWHEEL, away), (WM_MOUSEHWHEEL, -leftwards)):
            if notches:
                post_at_mouse(message, wheel=round(notches * WHEEL_DELTA))

    glfw.set_input_mode(handle, glfw.LOCK_KEY_MODS, True)
    glfw.set_key_callback(handle, on_key)
    glfw.set_char_callback(handle, lambda _, code_point: queue.post(MSG(WM_CHAR, char=chr(code_point))))
    glfw.set_mouse_button_callback(handle, on_button)
    glfw.set_scroll_callback(handle, on_scroll)
    glfw.set_window_focus_callback(handle, lambda _, focused: queue.change_focus(bool(focused)))
    glfw.set_window_refresh_callback(handle, lambda _: queue.post(MSG(WM_PAINT)))
    glfw.set_window_close_callback(handle, lambda _: queue.post(MSG(WM_CLOSE)))
