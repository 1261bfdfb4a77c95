"""The part of comtypes that bindings of Direct3D use. comtypes itself refuses to be imported outside Windows."""

import ctypes
import functools
import sys
import uuid
from collections.abc import Sequence
from ctypes import c_uint32, c_void_p
from types import ModuleType
from typing import Any, NamedTuple

import d3d2gl
from d3d2gl.win32.callers import method_caller
from d3d2gl.win32.errors import HRESULT
from d3d2gl.win32.errors import COMError as COMError
from d3d2gl.win32.memory import value_of
from d3d2gl.win32.prototypes import flagged_method, slot_function

__all__ = [
    "CLSID", "COMError", "COMMETHOD", "CoInitialize", "CoInitializeEx", "CoUninitialize", "GUID", "IID", "IUnknown",
    "STDMETHOD", "helpstring",
]  # fmt: skip

_DIRECTIONS = {"in": 1, "out": 2}
COINIT_MULTITHREADED, COINIT_APARTMENTTHREADED = 0, 2

hresult = ModuleType("comtypes.hresult")
vars(hresult).update(
    {name: ctypes.c_int32(getattr(d3d2gl, name)).value for name in d3d2gl.__all__ if name.startswith(("S_", "E_"))}
)


def share_names_of(windows_ctypes: ModuleType) -> None:
    """comtypes imports all of ctypes, and bindings take its names from there."""
    shared = {name: value for name, value in vars(windows_ctypes).items() if not name.startswith("_")}
    shared |= {name: getattr(windows_ctypes.wintypes, name) for name in ("DWORD", "LPCWSTR", "LPVOID")}
    _shared.update(shared)
    __all__.extend(shared.keys() - __all__)


_shared: dict[str, Any] = {}


def __getattr__(name: str) -> Any:
    if name not in _shared:
        raise AttributeError(f"--win32 has only the core of comtypes, and no {name}")
    return _shared[name]


class GUID(ctypes.Structure):
    _fields_ = (
        ("Data1", c_uint32),
        ("Data2", ctypes.c_uint16),
        ("Data3", ctypes.c_uint16),
        ("Data4", ctypes.c_byte * 8),
    )

    def __init__(self, name: str | None = None) -> None:
        if name is not None:
            memoryview(self).cast("B")[:] = uuid.UUID(str(name)).bytes_le

    def __str__(self) -> str:
        return f"{{{uuid.UUID(bytes_le=bytes(self))}}}".upper()

    def __repr__(self) -> str:
        return f'GUID("{self}")'

    def __bool__(self) -> bool:
        return any(bytes(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GUID) and bytes(self) == bytes(other)

    def __hash__(self) -> int:
        return hash(bytes(self))


IID = CLSID = GUID


class helpstring(str):
    """Stands among a ``COMMETHOD``'s flags."""


class _Method(NamedTuple):
    restype: Any
    name: str
    argtypes: Sequence[Any]
    flags: Sequence[tuple[Any, ...]] = ()


def STDMETHOD(restype: Any, name: str, argtypes: Sequence[Any] = ()) -> _Method:
    return _Method(restype, name, argtypes)


def COMMETHOD(idlflags: object, restype: Any, methodname: str, *argspec: Sequence[Any]) -> _Method:
    """Each of ``argspec`` is a list such as ``["out"]``, a type, a name, and perhaps a default."""
    flags = [(sum(_DIRECTIONS.get(word, 0) for word in words), *rest) for words, _, *rest in argspec]
    return _Method(restype, methodname, [each[1] for each in argspec], flags)


class InterfaceType(type):
    """``_methods_`` may be assigned after the class statement, where interfaces refer to each other."""

    def __setattr__(cls, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        if name == "_methods_":
            _add_methods(cls)


def _add_methods(interface: Any) -> None:
    first = sum(len(vars(base).get("_methods_", ())) for base in interface.__mro__[1:])
    for slot, (restype, name, argtypes, flags) in enumerate(interface._methods_, first):
        method = raw = method_caller(name, slot, restype, argtypes, raises_com_error=True)
        if flags:
            method = flagged_method(
                raw, slot_function(slot, name, restype, argtypes, flags, interface), argtypes, flags
            )
        # A class that wraps a method reaches it by these names.
        setattr(interface, f"_{interface.__name__}__com_{name}", raw)
        setattr(interface, f"_{name}" if hasattr(interface, name) else name, method)


class _Interface(metaclass=InterfaceType):
    def __init_subclass__(cls) -> None:
        if "_methods_" in vars(cls):
            _add_methods(cls)


class IUnknown(_Interface):
    _iid_ = GUID("{00000000-0000-0000-C000-000000000046}")
    _methods_ = (
        STDMETHOD(HRESULT, "QueryInterface", [ctypes.POINTER(GUID), c_void_p]),
        STDMETHOD(c_uint32, "AddRef"),
        STDMETHOD(c_uint32, "Release"),
    )

    def QueryInterface(self: Any, interface: Any, iid: GUID | None = None) -> Any:
        pointer = pointer_type(interface)()
        self._QueryInterface(ctypes.byref(iid or interface._iid_), ctypes.byref(pointer))
        return pointer


class _PointerType(type(c_void_p), InterfaceType):  # type: ignore[misc]
    pass


class _Pointer(c_void_p, metaclass=_PointerType):  # type: ignore[metaclass]
    """Owns one reference."""

    from_param = c_void_p.from_param  # type: ignore[assignment]

    def __del__(self: Any, is_finalizing: Any = sys.is_finalizing) -> None:
        # An array's element or a structure's field is a new object at each access, and owns nothing.
        if self and self._b_base_ is None and not is_finalizing():
            self._IUnknown__com_Release()

    @property
    def value(self) -> Any:  # type: ignore[override]
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Pointer) and value_of(self) == value_of(other)

    def __hash__(self) -> int:
        return hash(value_of(self))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} ptr={value_of(self) or 0:#x}>"


@functools.cache
def pointer_type(interface: Any) -> Any:
    """``POINTER(interface)``, which has the interface's methods."""
    base = _Pointer if interface is IUnknown else pointer_type(interface.__base__)
    return _PointerType(f"POINTER({interface.__name__})", (interface, base), {"__com_interface__": interface})


def CoInitialize(*flags: object) -> None:
    """Direct3D needs no apartment."""


CoInitializeEx = CoUninitialize = CoInitialize
