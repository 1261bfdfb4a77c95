"""DirectInput 8's keyboard and mouse, read from the application's own windows."""

from typing import TYPE_CHECKING

from d3d2gl.dinput.constants import *
from d3d2gl.dinput.device import IDirectInputDevice8 as IDirectInputDevice8
from d3d2gl.dinput.direct_input import DirectInput8Create as DirectInput8Create
from d3d2gl.dinput.direct_input import GetModuleHandle as GetModuleHandle
from d3d2gl.dinput.direct_input import IDirectInput8 as IDirectInput8
from d3d2gl.dinput.key_codes import *
from d3d2gl.dinput.structs import *

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    _STARTS = "DI", "Direct", "GUID_", "GetModule", "IDirect", "IID_", "c_df"
    __all__ = [name for name in dir() if name.startswith(_STARTS)]
