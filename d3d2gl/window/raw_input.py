"""The keyboard and the mouse as hardware, which is how DirectInput sees them."""

import weakref
from typing import Protocol

X_AXIS, Y_AXIS, WHEEL, FIRST_BUTTON = range(4)
PRESSED = 0x80


class Reader(Protocol):
    """An acquired DirectInput device."""

    @property
    def is_exclusive(self) -> bool: ...

    def report(self, changes: dict[int, int]) -> None:
        """These keys, buttons or axes changed at once. A value is ``PRESSED``, zero, or how far an axis moved."""


class RawInput:
    def __init__(self) -> None:
        #: By scan code.
        self.keyboard = bytearray(256)
        #: How far each axis has moved in all, then each button.
        self.mouse = [0] * (FIRST_BUTTON + 8)
        self.keyboard_readers: weakref.WeakSet[Reader] = weakref.WeakSet()
        self.mouse_readers: weakref.WeakSet[Reader] = weakref.WeakSet()

    def set_key(self, scan_code: int, is_down: bool) -> None:
        if scan_code and self.keyboard[scan_code] != (value := PRESSED * is_down):
            self.keyboard[scan_code] = value
            _report(self.keyboard_readers, {scan_code: value})

    def set_button(self, number: int, is_down: bool) -> None:
        if self.mouse[FIRST_BUTTON + number] != (value := PRESSED * is_down):
            self.mouse[FIRST_BUTTON + number] = value
            _report(self.mouse_readers, {FIRST_BUTTON + number: value})

    def release_all(self) -> None:
        for scan_code in range(len(self.keyboard)):
            self.set_key(scan_code, False)
        for number in range(len(self.mouse) - FIRST_BUTTON):
            self.set_button(number, False)

    def move(self, x: int = 0, y: int = 0, wheel: int = 0) -> None:
        if changes := {axis: step for axis, step in ((X_AXIS, x), (Y_AXIS, y), (WHEEL, wheel)) if step}:
            for axis, step in changes.items():
                self.mouse[axis] += step
            _report(self.mouse_readers, changes)


def _report(readers: weakref.WeakSet[Reader], changes: dict[int, int]) -> None:
    for reader in list(readers):
        reader.report(changes)
