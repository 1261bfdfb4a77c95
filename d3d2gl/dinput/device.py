"""``IDirectInputDevice8``.

A device is never lost, as a failure is an exception here, and would end an application that ignores it in C. While
another application has the focus, the keys are up and the mouse is still.
"""

import ctypes
import itertools
from typing import Any, overload

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Hwnd, Null
from d3d2gl.api.errors import failure, wrong_type
from d3d2gl.dinput.constants import *
from d3d2gl.dinput.hardware import Hardware
from d3d2gl.dinput.interface import InputInterface
from d3d2gl.dinput.structs import *
from d3d2gl.window import WHEEL_DELTA, Window, clock, desktop
from d3d2gl.window.embedding import native_handle

#: Shared by all devices, so that an application can put their events in order.
_sequence = itertools.count(1)
#: ``DIDEVICEOBJECTDATA`` as it is, and as DirectX 3 had it.
_EVENT_SIZES = ctypes.sizeof(DIDEVICEOBJECTDATA), 16


def _property(pdiph: Any) -> Any:
    """C passes a ``DIPROPDWORD`` by its header. ctypes remembers what a field is a part of."""
    value = arguments.dereference(pdiph)
    whole = value if hasattr(value, "dwData") else getattr(value, "_b_base_", None)
    if not hasattr(whole, "dwData"):
        raise wrong_type("pdiph", "a DIPROPDWORD or its diph", value)
    return whole


class IDirectInputDevice8(InputInterface):
    _forms = IID_IDirectInputDevice8A, IID_IDirectInputDevice8W

    def __init__(self, kind: type[Hardware]) -> None:
        super().__init__()
        self._desktop = desktop.current
        self._hardware = kind(self._desktop.raw_input)
        self._state_size = 0
        self._buffer_size = 0
        self._events: list[DIDEVICEOBJECTDATA] = []
        self._has_overflowed = False
        self.is_exclusive = False

    def report(self, changes: dict[int, int]) -> None:
        if not self._buffer_size:
            return
        time, sequence = clock.milliseconds_unread(), next(_sequence)
        for control, change in changes.items():
            offset, value = self._hardware.event(control, change)
            if len(self._events) >= self._buffer_size:
                self._has_overflowed = True
            elif offset < self._state_size:
                self._events.append(DIDEVICEOBJECTDATA(offset, value, time, sequence))

    @property
    def _is_acquired(self) -> bool:
        return self in self._hardware.readers

    def _require_unacquired(self) -> None:
        if self._is_acquired:
            raise failure(DIERR_ACQUIRED, "the device is acquired; call Unacquire first")

    def _read(self) -> None:
        if not self._is_acquired:
            raise failure(DIERR_NOTACQUIRED, "the device is not acquired; call Acquire first")
        self._desktop.poll()

    def SetDataFormat(self, lpdf: DIDATAFORMAT) -> int:
        data_format = arguments.structure(DIDATAFORMAT, lpdf, "lpdf")
        if data_format.dwDataSize not in self._hardware.states:
            raise failure(DIERR_INVALIDPARAM, f"lpdf must be {self._hardware.format_names}")
        self._require_unacquired()
        self._state_size = data_format.dwDataSize
        return DI_OK

    def SetCooperativeLevel(self, hwnd: Hwnd | None, dwFlags: int) -> int:
        """An exclusive mouse hides the cursor and keeps it in the window."""
        flags = arguments.dword(dwFlags, "dwFlags")
        for pair in (DISCL_EXCLUSIVE | DISCL_NONEXCLUSIVE, DISCL_FOREGROUND | DISCL_BACKGROUND):
            if flags & pair in (0, pair):
                cause = "one of DISCL_EXCLUSIVE and _NONEXCLUSIVE, and one of DISCL_FOREGROUND and _BACKGROUND"
                raise failure(DIERR_INVALIDPARAM, f"dwFlags must have {cause}")
        if not isinstance(hwnd, Window) and native_handle(hwnd, "hwnd"):
            raise failure(DIERR_UNSUPPORTED, "hwnd is a toolkit's window, whose input only that toolkit gets")
        self._require_unacquired()
        self.is_exclusive = bool(flags & DISCL_EXCLUSIVE)
        return DI_OK

    def SetProperty(self, rguidProp: int, pdiph: DIPROPHEADER | DIPROPDWORD) -> int:
        name, value = arguments.integer(rguidProp, "rguidProp"), arguments.dword(_property(pdiph).dwData, "dwData")
        if name not in (DIPROP_BUFFERSIZE, DIPROP_AXISMODE):
            raise failure(DIERR_UNSUPPORTED, f"rguidProp is {name}; DIPROP_BUFFERSIZE and DIPROP_AXISMODE can be set")
        self._require_unacquired()
        if name == DIPROP_BUFFERSIZE:
            self._buffer_size = value
        else:
            self._hardware.is_relative = value != DIPROPAXISMODE_ABS
        return DI_OK

    def GetProperty(self, rguidProp: int, pdiph: DIPROPHEADER | DIPROPDWORD) -> int:
        """Fills in ``dwData``."""
        name, target = arguments.integer(rguidProp, "rguidProp"), _property(pdiph)
        values = {DIPROP_BUFFERSIZE: self._buffer_size, DIPROP_AXISMODE: int(self._hardware.is_relative)}
        if self._hardware.axes:
            values[DIPROP_GRANULARITY] = WHEEL_DELTA if target.diph.dwObj == DIMOFS_Z else 1
        if name not in values:
            raise failure(DIERR_UNSUPPORTED, f"rguidProp is {name}, which this device does not have")
        target.dwData = values[name]
        return DI_OK

    def GetCapabilities(self) -> DIDEVCAPS:
        """Returns the structure."""
        hardware = self._hardware
        return DIDEVCAPS(ctypes.sizeof(DIDEVCAPS), DIDC_ATTACHED, hardware.device_type, hardware.axes, hardware.buttons)

    def GetDeviceInfo(self) -> DIDEVICEINSTANCE:
        """Returns the structure."""
        return self._hardware.describe()

    def Acquire(self) -> int:
        if self._is_acquired:
            return DI_NOEFFECT
        if not self._state_size:
            raise failure(DIERR_INVALIDPARAM, f"call SetDataFormat first, with {self._hardware.format_names}")
        self._desktop.poll()
        self._hardware.take_state()
        self._events, self._has_overflowed = [], False
        self._hardware.readers.add(self)
        self._desktop.update_cursor()
        return DI_OK

    def Unacquire(self) -> int:
        if not self._is_acquired:
            return DI_NOEFFECT
        self._hardware.readers.discard(self)
        self._desktop.update_cursor()
        return DI_OK

    def Poll(self) -> int:
        """Neither device needs it."""
        self._read()
        return DI_NOEFFECT

    @overload
    def GetDeviceState(self, cbData: int | None, lpvData: Data) -> int: ...

    @overload
    def GetDeviceState(self, cbData: int | None = None) -> Any: ...

    def GetDeviceState(self, cbData: int | None = None, lpvData: Data | None = None) -> Any:
        """Fills ``lpvData``. If that is left out, it returns 256 bytes, a ``DIMOUSESTATE`` or a ``DIMOUSESTATE2``."""
        self._read()
        size = self._state_size
        if cbData is not None and arguments.integer(cbData, "cbData") != size:
            raise failure(DIERR_INVALIDPARAM, f"cbData is {cbData}; the data format has {size} bytes")
        if lpvData is None:
            return self._hardware.states[size].from_buffer_copy(self._hardware.take_state())
        target = arguments.writable(lpvData, "lpvData")
        if len(target) < size:
            raise failure(DIERR_INVALIDPARAM, f"lpvData has {len(target)} bytes; the data format has {size}")
        target[:size] = self._hardware.take_state()[:size]
        return DI_OK

    def GetDeviceData(self, cbObjectData: int, rgdod: Data | Null, pdwInOut: Data | int, dwFlags: int = 0) -> int:
        """Moves buffered events into ``rgdod``: an array, a single ``DIDEVICEOBJECTDATA``, or None to drop them.

        ``pdwInOut`` is the most to take. A ``DWORD`` gets the number taken, and the result is ``DI_OK`` or
        ``DI_BUFFEROVERFLOW``. For a plain int, that number is the result.
        """
        size, flags = arguments.integer(cbObjectData, "cbObjectData"), arguments.dword(dwFlags, "dwFlags")
        counter = pdwInOut if isinstance(pdwInOut, int) else arguments.dereference(pdwInOut)
        most = arguments.dword(counter, "pdwInOut")
        if size not in _EVENT_SIZES:
            raise failure(DIERR_INVALIDPARAM, f"cbObjectData is {size}; it must be sizeof(DIDEVICEOBJECTDATA)")
        if not self._buffer_size:
            raise failure(DIERR_NOTBUFFERED, "the device has no buffer; set DIPROP_BUFFERSIZE before Acquire")
        self._read()
        taken, result = self._events[:most], DI_BUFFEROVERFLOW if self._has_overflowed else DI_OK
        if arguments.optional(rgdod) is not None:
            target = arguments.writable(rgdod, "rgdod")
            taken = taken[: len(target) // size]
            target[: len(taken) * size] = b"".join(bytes(event)[:size] for event in taken)
        if not flags & DIGDD_PEEK:
            del self._events[: len(taken)]
            self._has_overflowed = False
        if not isinstance(counter, ctypes._SimpleCData):
            return len(taken)
        counter.value = len(taken)
        return result

    def _destroy(self) -> None:
        self.Unacquire()
        super()._destroy()
