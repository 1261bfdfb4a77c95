"""What differs between the keyboard and the mouse."""

import ctypes
import struct
import weakref
from abc import ABC, abstractmethod
from typing import Any

from d3d2gl.api.structs import GUID
from d3d2gl.dinput.constants import *
from d3d2gl.dinput.structs import *
from d3d2gl.window.raw_input import FIRST_BUTTON, RawInput, Reader

_AXES = struct.Struct("<3I")


class Hardware(ABC):
    name: str
    guid: GUID
    device_class: int
    device_type: int
    axes: int
    buttons: int
    #: The state's type for each data format's size, and those formats' names.
    states: dict[int, Any]
    format_names: str

    def __init__(self, raw_input: RawInput) -> None:
        self._raw_input = raw_input
        self.is_relative = True

    @classmethod
    def describe(cls) -> DIDEVICEINSTANCE:
        size = ctypes.sizeof(DIDEVICEINSTANCE)
        return DIDEVICEINSTANCE(size, cls.guid, cls.guid, cls.device_type, cls.name, cls.name)

    @property
    @abstractmethod
    def readers(self) -> weakref.WeakSet[Reader]: ...

    @abstractmethod
    def take_state(self) -> bytes:
        """In the largest data format. Relative axes count anew from here."""

    @abstractmethod
    def event(self, control: int, value: int) -> tuple[int, int]:
        """``dwOfs`` and ``dwData`` for a change."""


class Keyboard(Hardware):
    name, guid, axes, buttons = "Keyboard", GUID_SysKeyboard, 0, 128
    device_class, device_type = DI8DEVCLASS_KEYBOARD, DI8DEVTYPE_KEYBOARD | DI8DEVTYPEKEYBOARD_PCENH << 8
    states, format_names = {256: ctypes.c_uint8 * 256}, "c_dfDIKeyboard"

    @property
    def readers(self) -> weakref.WeakSet[Reader]:
        return self._raw_input.keyboard_readers

    def take_state(self) -> bytes:
        return bytes(self._raw_input.keyboard)

    def event(self, control: int, value: int) -> tuple[int, int]:
        return control, value


class Mouse(Hardware):
    name, guid, axes, buttons = "Mouse", GUID_SysMouse, 3, 5
    device_class, device_type = DI8DEVCLASS_POINTER, DI8DEVTYPE_MOUSE | DI8DEVTYPEMOUSE_TRADITIONAL << 8
    states = {ctypes.sizeof(state): state for state in (DIMOUSESTATE, DIMOUSESTATE2)}
    format_names = "c_dfDIMouse or c_dfDIMouse2"
    _taken_at = [0, 0, 0]

    @property
    def readers(self) -> weakref.WeakSet[Reader]:
        return self._raw_input.mouse_readers

    def take_state(self) -> bytes:
        axes, buttons = self._raw_input.mouse[:FIRST_BUTTON], self._raw_input.mouse[FIRST_BUTTON:]
        start, self._taken_at = self._taken_at if self.is_relative else (0, 0, 0), axes
        return _AXES.pack(*((now - then) & 0xFFFFFFFF for now, then in zip(axes, start, strict=True))) + bytes(buttons)

    def event(self, control: int, value: int) -> tuple[int, int]:
        if control >= FIRST_BUTTON:
            return DIMOFS_BUTTON0 + control - FIRST_BUTTON, value
        return (DIMOFS_X, DIMOFS_Y, DIMOFS_Z)[control], value if self.is_relative else self._raw_input.mouse[control]


KINDS = Mouse, Keyboard
