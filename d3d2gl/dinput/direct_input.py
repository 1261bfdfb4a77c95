"""``IDirectInput8``: there is one keyboard and one mouse, and no game controller."""

from collections.abc import Callable
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null, Text
from d3d2gl.api.counting import guid_bytes
from d3d2gl.api.errors import failure, register_results, wrong_type
from d3d2gl.api.structs import GUID
from d3d2gl.dinput import constants
from d3d2gl.dinput.constants import *
from d3d2gl.dinput.device import IDirectInputDevice8
from d3d2gl.dinput.hardware import KINDS, Hardware
from d3d2gl.dinput.interface import InputInterface
from d3d2gl.dinput.structs import DIDEVICEINSTANCE


def _kind(rguid: Any) -> type[Hardware]:
    wanted = guid_bytes(rguid, "rguid")
    for kind in KINDS:
        if bytes(kind.guid) == wanted:
            return kind
    raise failure(DIERR_DEVICENOTREG, "rguid names no device; there are GUID_SysKeyboard and GUID_SysMouse")


class IDirectInput8(InputInterface):
    _forms = IID_IDirectInput8A, IID_IDirectInput8W

    def CreateDevice(self, rguid: GUID | Data, pUnkOuter: Null = None) -> IDirectInputDevice8:
        """Returns the device."""
        return IDirectInputDevice8(_kind(rguid))

    def EnumDevices(
        self, dwDevType: int, lpCallback: Callable[[DIDEVICEINSTANCE, Any], Any], pvRef: object = None, dwFlags: int = 0
    ) -> int:
        wanted, flags = arguments.dword(dwDevType, "dwDevType"), arguments.dword(dwFlags, "dwFlags")
        if not callable(lpCallback):
            raise wrong_type("lpCallback", "a function of a DIDEVICEINSTANCE and pvRef", lpCallback)
        for kind in () if flags & DIEDFL_FORCEFEEDBACK else KINDS:
            is_wanted = wanted in (DI8DEVCLASS_ALL, kind.device_class, kind.device_type & 0xFF)
            if is_wanted and lpCallback(kind.describe(), pvRef) == DIENUM_STOP:
                break
        return DI_OK

    def GetDeviceStatus(self, rguidInstance: GUID | Data) -> int:
        """Returns its code, and does not raise."""
        is_attached = guid_bytes(rguidInstance, "rguidInstance") in (bytes(kind.guid) for kind in KINDS)
        return DI_OK if is_attached else DI_NOTATTACHED


def DirectInput8Create(
    hinst: object = None,
    dwVersion: int = DIRECTINPUT_VERSION,
    riidltf: GUID | Data | type = IID_IDirectInput8,
    punkOuter: Null = None,
) -> IDirectInput8:
    """Returns the interface. Every argument may be left out."""
    if arguments.dword(dwVersion, "dwVersion") != DIRECTINPUT_VERSION:
        raise failure(DIERR_INVALIDPARAM, f"dwVersion is {dwVersion}; it must be DIRECTINPUT_VERSION")
    direct_input: IDirectInput8 = IDirectInput8().QueryInterface(riidltf)
    direct_input.Release()
    return direct_input


def GetModuleHandle(lpModuleName: Text | Null = None) -> int:
    """An opaque handle, for ``DirectInput8Create``."""
    return 1


# The other codes are COM's own, and keep those names.
_OWN_RESULTS = "DIERR_ACQUIRED", "DIERR_DEVICENOTREG", "DIERR_NOTACQUIRED", "DIERR_NOTBUFFERED"
register_results({name: getattr(constants, name) for name in _OWN_RESULTS})
