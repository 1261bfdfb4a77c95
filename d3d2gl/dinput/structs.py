"""DirectInput 8's structures, with the C layout and field names, and its predefined data formats."""

import ctypes
from typing import Annotated, Any

from d3d2gl.api.struct_base import Dword, Long, Pointer, Struct, Word, c_layout
from d3d2gl.api.structs import GUID


@c_layout
class DIMOUSESTATE(Struct):
    lX: Long
    lY: Long
    lZ: Long
    rgbButtons: Annotated[Any, ctypes.c_uint8 * 4]


@c_layout
class DIMOUSESTATE2(Struct):
    lX: Long
    lY: Long
    lZ: Long
    rgbButtons: Annotated[Any, ctypes.c_uint8 * 8]


@c_layout
class DIDEVICEOBJECTDATA(Struct):
    dwOfs: Dword
    dwData: Dword
    dwTimeStamp: Dword
    dwSequence: Dword
    uAppData: Annotated[int, ctypes.c_size_t]


@c_layout
class DIPROPHEADER(Struct):
    dwSize: Dword
    dwHeaderSize: Dword
    dwObj: Dword
    dwHow: Dword


@c_layout
class DIPROPDWORD(Struct):
    diph: DIPROPHEADER
    dwData: Dword


@c_layout
class DIDEVCAPS(Struct):
    dwSize: Dword
    dwFlags: Dword
    dwDevType: Dword
    dwAxes: Dword
    dwButtons: Dword
    dwPOVs: Dword
    dwFFSamplePeriod: Dword
    dwFFMinTimeResolution: Dword
    dwFirmwareRevision: Dword
    dwHardwareRevision: Dword
    dwFFDriverVersion: Dword


@c_layout
class DIDEVICEINSTANCE(Struct):
    dwSize: Dword
    guidInstance: GUID
    guidProduct: GUID
    dwDevType: Dword
    tszInstanceName: Annotated[str, ctypes.c_wchar * 260]
    tszProductName: Annotated[str, ctypes.c_wchar * 260]
    guidFFDriver: GUID
    wUsagePage: Word
    wUsage: Word


@c_layout
class DIDATAFORMAT(Struct):
    dwSize: Dword
    dwObjSize: Dword
    dwFlags: Dword
    dwDataSize: Dword
    dwNumObjs: Dword
    rgodf: Pointer


c_dfDIKeyboard = DIDATAFORMAT(ctypes.sizeof(DIDATAFORMAT), dwDataSize=256, dwNumObjs=256)
c_dfDIMouse = DIDATAFORMAT(ctypes.sizeof(DIDATAFORMAT), dwDataSize=ctypes.sizeof(DIMOUSESTATE), dwNumObjs=7)
c_dfDIMouse2 = DIDATAFORMAT(ctypes.sizeof(DIDATAFORMAT), dwDataSize=ctypes.sizeof(DIMOUSESTATE2), dwNumObjs=11)
