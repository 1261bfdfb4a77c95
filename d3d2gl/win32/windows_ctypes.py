"""``ctypes`` and its kin as they are on Windows: copies of the real modules, with names added and replaced."""

import _ctypes
import array
import builtins
import ctypes
import ctypes.wintypes
import struct
import sys
from types import ModuleType
from typing import Any

from d3d2gl.win32 import comtypes, disguises, errors, libraries, long_formats, prototypes


def POINTER(target: Any) -> Any:
    if type(target) is comtypes.InterfaceType:
        return comtypes.pointer_type(target)
    return ctypes.c_void_p if target is None else ctypes.POINTER(target)


def _module(name: str, names: dict[str, Any]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(names)
    return module


def _wintypes(windows_ctypes: ModuleType) -> ModuleType:
    """The real module's code, run again where a ``long`` has four bytes."""
    names = vars(builtins) | {"__import__": lambda *arguments: windows_ctypes}
    module = _module("ctypes.wintypes", {"__builtins__": names})
    loader: Any = ctypes.wintypes.__loader__
    exec(loader.get_code("ctypes.wintypes"), vars(module))
    return module


def build() -> dict[str, ModuleType]:
    """The modules that the application imports in place of the real ones, by name."""
    module, util = _module("ctypes", vars(ctypes)), _module("ctypes.util", {"find_library": libraries.find_library})
    names = vars(module)
    names.pop("util", None)  # `from ctypes import *` must not hide a `util` of the application's.
    names["__getattr__"] = lambda name: util if name == "util" else getattr(ctypes, name)
    names |= {"WINFUNCTYPE": prototypes.WINFUNCTYPE, "CFUNCTYPE": prototypes.CFUNCTYPE}
    for name in ("CDLL", "WinDLL", "OleDLL"):
        names[name] = type(name, (libraries.Library,), {})
        names[name.lower()] = libraries.Loader(names[name])
    modules = {"ctypes": module, "ctypes.util": util}
    if sys.platform == "win32":
        return modules
    names |= {name: getattr(errors, name) for name in ("COMError", "FormatError", "WinError", "set_last_error")}
    names |= dict.fromkeys(("get_last_error", "GetLastError"), errors.get_last_error)
    names |= {"c_long": ctypes.c_int32, "c_ulong": ctypes.c_uint32, "HRESULT": errors.HRESULT, "POINTER": POINTER}
    names["wintypes"] = _wintypes(module)
    comtypes.share_names_of(module)
    return modules | {
        **disguises.build(),
        "ctypes.wintypes": module.wintypes,
        "_ctypes": _module("_ctypes", vars(_ctypes) | {"COMError": errors.COMError, "POINTER": POINTER}),
        "struct": _module("struct", vars(struct) | long_formats.STRUCT),
        "array": _module("array", vars(array) | long_formats.ARRAY),
        "comtypes": comtypes,
        "comtypes.GUID": comtypes,
        "comtypes.hresult": comtypes.hresult,
    }
