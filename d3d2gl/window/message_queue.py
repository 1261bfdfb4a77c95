"""Where a window's messages wait for the application. Input becomes here what Windows would make of it."""

import weakref
from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING

from d3d2gl.window import clock
from d3d2gl.window.codes import *
from d3d2gl.window.desktop import Desktop
from d3d2gl.window.keys import BUTTONS, SCAN_CODES, WITHOUT_SIDE
from d3d2gl.window.messages import KEY_PRESSES, KEY_RELEASES, MOUSE_MESSAGES, MSG, WHEEL_MESSAGES, packed

if TYPE_CHECKING:
    from d3d2gl.window.window import Window

#: Windows' defaults: the milliseconds between a double click's presses, and the side of the square that holds both.
DOUBLE_CLICK_TIME, DOUBLE_CLICK_SIDE = 500, 4
QUEUE_LIMIT = 10_000  # For applications that never pump


class MessageQueue:
    """Keeps the state of the keys and the mouse up to date as messages arrive, before the application reads them."""

    def __init__(self, desktop: Desktop, window: "Window", double_clicks: bool) -> None:
        self.desktop = desktop
        self._window, self._window_id = weakref.ref(window), id(window)
        self._double_clicks = double_clicks
        self._waiting: deque[MSG] = deque(maxlen=QUEUE_LIMIT)
        self._first_click: MSG | None = None
        self._last_pressed = 0
        self.mouse = (0, 0)

    def post(self, message: MSG, scan_code: int = 0) -> None:
        """Queues what the user did. A key's scan code is its place, if that is not as on a US keyboard."""
        if message.message in KEY_PRESSES or message.message in KEY_RELEASES:
            self._post_key(message, scan_code or SCAN_CODES.get(message.key, 0))
        elif message.message in MOUSE_MESSAGES:
            self._post_mouse(message)
        else:
            self.append(message)

    def append(self, message: MSG) -> None:
        """Queues a message as it is."""
        self._waiting.append(self.stamped(message))

    def stamped(self, message: MSG, parameters: tuple[int, int] | None = None) -> MSG:
        wParam, lParam = parameters or (message.wParam, message.lParam)
        now, keys = clock.milliseconds_unread(), self.desktop.keys
        return replace(message, wParam=wParam, lParam=lParam, time=now, _window=self._window, _keys=keys)

    def take(self) -> list[MSG]:
        return [self._waiting.popleft() for _ in range(len(self._waiting))]

    def _set_key(self, key: int, is_down: bool) -> None:
        desktop = self.desktop
        desktop.keys = desktop.keys.pressed(key) if is_down else desktop.keys.released(key)
        if is_down:
            desktop.keys_struck.add(key)

    def _post_key(self, message: MSG, scan_code: int) -> None:
        is_down = message.message in KEY_PRESSES
        self._set_key(message.key, is_down)
        self.desktop.raw_input.set_key(scan_code, is_down)
        key, keys = WITHOUT_SIDE.get(message.key, message.key), self.desktop.keys  # Messages tell no left from right.
        if is_down:
            self._last_pressed = key
        with_alt = keys.is_down(VK_MENU) or key == self._last_pressed == VK_MENU
        is_system = key == VK_F10 or (with_alt and not keys.is_down(VK_CONTROL))
        kind = (WM_SYSKEYDOWN if is_down else WM_SYSKEYUP) if is_system else message.message
        message = replace(message, message=kind, key=key, _keys=keys)
        self._waiting.append(self.stamped(message, packed(message, keys, scan_code)))

    def _post_mouse(self, message: MSG) -> None:
        self.move_mouse(message.x, message.y)
        if button := BUTTONS.get(message.key):
            self._set_key(message.key, message.message != button.up)
            self.desktop.raw_input.set_button(list(BUTTONS).index(message.key), message.message != button.up)
        elif message.message == WM_MOUSEWHEEL:
            self.desktop.raw_input.move(wheel=message.wheel)
        own, captor = self._window(), self.desktop.windows.get(self.desktop.capture_window)
        if own and captor and captor is not own:
            (left, top), (captor_left, captor_top) = own.origin, captor.origin
            x, y = message.x + left - captor_left, message.y + top - captor_top
            captor.queue._append_mouse(replace(message, x=x, y=y, _keys=self.desktop.keys))
        else:
            self._append_mouse(message)

    def _append_mouse(self, message: MSG) -> None:
        window = self._window()
        origin = window.origin if window and message.message in WHEEL_MESSAGES else (0, 0)
        message = self.stamped(message, packed(message, self.desktop.keys, origin=origin))
        button = BUTTONS.get(message.key)
        if self._double_clicks and button and message.message == button.down:
            first, self._first_click = self._first_click, message
            if first and _make_double_click(first, message):
                message, self._first_click = replace(message, message=button.double_click), None
        self._waiting.append(message)

    def move_mouse(self, x: int, y: int) -> None:
        self.mouse = (x, y)
        self.desktop.mouse_window = self._window_id

    def set_locks(self, locks: dict[int, bool]) -> None:
        keys = self.desktop.keys
        lit = {key for key, is_on in locks.items() if is_on}
        self.desktop.keys = keys._replace(toggled=keys.toggled.difference(locks) | lit)

    def change_focus(self, has_focus: bool) -> None:
        if has_focus or self.has_focus:
            self.desktop.focus_window = self._window_id if has_focus else 0
        messages = [MSG(WM_ACTIVATE, wParam=WA_ACTIVE * has_focus), MSG(WM_SETFOCUS if has_focus else WM_KILLFOCUS)]
        messages.insert(0 if has_focus else 1, MSG(WM_ACTIVATEAPP, wParam=int(has_focus)))
        for message in messages:
            self.append(message)

    @property
    def has_focus(self) -> bool:
        return self.desktop.focus_window == self._window_id


def _make_double_click(first: MSG, second: MSG) -> bool:
    is_near = max(abs(first.x - second.x), abs(first.y - second.y)) <= DOUBLE_CLICK_SIDE // 2
    return first.key == second.key and is_near and second.time - first.time <= DOUBLE_CLICK_TIME
