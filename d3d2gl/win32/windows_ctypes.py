"""``ctypes`` as it is on Windows: a copy of the real module, with some names added and some replaced."""

import builtins
import ctypes
import ctypes.wintypes
import sys
from types import ModuleType
from typing import Any

from d3d2gl.win32 import comtypes, errors, libraries, prototypes


def POINTER(target: Any) -> Any:
    if type(target) is comtypes.InterfaceType:
        return comtypes.pointer_type(target)
    return ctypes.c_void_p if target is None else ctypes.POINTER(target)


def _wintypes(windows_ctypes: ModuleType) -> ModuleType:
    """The real module's code, run again where a ``long`` has four bytes."""
    module = ModuleType("ctypes.wintypes")
    names = vars(builtins) | {"__import__": lambda *arguments: windows_ctypes}
    vars(module)["__builtins__"] = names
    loader: Any = ctypes.wintypes.__loader__
    exec(loader.get_code("ctypes.wintypes"), vars(module))
    return module


def build() -> ModuleType:
    module = ModuleType("ctypes")
    names = vars(module)
    names |= vars(ctypes) | {"WINFUNCTYPE": prototypes.WINFUNCTYPE, "__getattr__": ctypes.__getattribute__}
    for name in ("CDLL", "WinDLL", "OleDLL"):
        names[name] = type(name, (libraries.Library,), {})
        names[name.lower()] = libraries.Loader(names[name])
    if sys.platform != "win32":
        names |= {name: getattr(errors, name) for name in ("COMError", "FormatError", "WinError", "set_last_error")}
        names |= dict.fromkeys(("get_last_error", "GetLastError"), errors.get_last_error)
        names |= {"c_long": ctypes.c_int32, "c_ulong": ctypes.c_uint32, "HRESULT": errors.HRESULT}
        names |= {"POINTER": POINTER}
        names["wintypes"] = _wintypes(module)
        comtypes.share_names_of(module)
    return module
