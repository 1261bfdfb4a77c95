"""The DLLs: ``windll``, ``WinDLL`` and their kin."""

import ctypes
import functools
import os
import re
import sys
from collections.abc import Callable
from pathlib import PureWindowsPath
from typing import Any

from d3d2gl.win32 import errors
from d3d2gl.win32.callers import function_caller
from d3d2gl.win32.com.signatures import Signature, table
from d3d2gl.win32.prototypes import Function

_DIRECT3D = re.compile(r"(d3d9)d?|(d3dx9)d?(?:_(?:2[4-9]|3[0-9]|4[0-3]))?")
_COMPILER = re.compile(r"d3dcompiler_4[2-7]")
#: Applications load these before they know whether they need them, so they load even if they have nothing to give.
SYSTEM = (
    "user32", "kernel32", "gdi32", "dwmapi", "winmm", "shell32", "ole32", "shcore", "comctl32", "msvcrt", "advapi32",
    "comdlg32", "ntdll", "oleaut32", "psapi", "shlwapi",
)  # fmt: skip
#: What ``GetModuleHandle`` gives.
MODULES = {name: 0x10000000 + (at << 16) for at, name in enumerate(("d3d9", "d3dx9", "d3dcompiler", *SYSTEM))}


def known_as(name: object) -> str | None:
    """Which of the DLLs here a name or a path stands for."""
    if not isinstance(name, (str, bytes, os.PathLike)):
        return None
    stem = PureWindowsPath(os.fsdecode(name)).name.lower().removesuffix(".dll")
    if found := _DIRECT3D.fullmatch(stem):
        return found[1] or found[2]
    if sys.platform == "win32":
        return None
    return "d3dcompiler" if _COMPILER.fullmatch(stem) else stem if stem in SYSTEM else None


def find_library(name: str) -> str | None:
    import ctypes.util

    return f"{name.removesuffix('.dll')}.dll" if known_as(name) else ctypes.util.find_library(name)


def _direct3d_function(signature: Signature) -> Function:
    from d3d2gl.win32.com.thunks import thunk

    entry = thunk(signature, False)
    return Function(signature.name, function_caller(signature.name, entry), lambda: entry)


def _missing_function(library: str, name: str) -> Function:
    def refuse(*values: Any) -> None:
        message = f"--win32 does not have {library}'s {name}"
        raise errors.WinError(errors.ERROR_PROC_NOT_FOUND, message, errors.Unsupported)

    return Function(name, refuse)


@functools.cache
def _signatures(library: str) -> dict[str, Signature]:
    return {each.name: each for each in table().get(library, ())}


def find_function(library: str, name: str) -> Function | None:
    if signature := _signatures(library).get(name):
        return _direct3d_function(signature)
    if library in SYSTEM:
        from d3d2gl.win32.system import exports

        if export := exports.get((library, name)):
            return Function(name, export, export.entry)
    return None


class Library:
    """``CDLL``, ``WinDLL`` and ``OleDLL`` are subclasses by those names. Any other library is really loaded."""

    def __new__(cls, name: Any, *values: Any, **options: Any) -> Any:
        if known_as(name):
            return super().__new__(cls)
        if sys.platform == "win32":
            return getattr(ctypes, cls.__name__)(name, *values, **options)
        options = {key: value for key, value in options.items() if key not in ("use_last_error", "winmode")}
        try:
            return ctypes.CDLL(name, *values, **options)
        except OSError as error:
            message = f"--win32 does not have the library {name}, and the system cannot load it: {error}"
            raise errors.WinError(errors.ERROR_MOD_NOT_FOUND, message, FileNotFoundError) from None

    def __init__(self, name: Any, *values: Any, **options: Any) -> None:
        self._name, self._library = name, str(known_as(name))
        self._handle = MODULES[self._library]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._name!r} of --win32>"

    def __getitem__(self, name: str) -> Function:
        function = find_function(self._library, name) or _missing_function(self._library, name)
        if type(self).__name__ == "OleDLL":
            function.restype = lambda result: errors.check_hresult(result or 0)
        return function

    def __getattr__(self, name: str) -> Function:
        if name.startswith("_"):
            raise AttributeError(name)
        function = vars(self)[name] = self[name]
        return function


class Loader:
    def __init__(self, library_type: Callable[[str], Any]) -> None:
        self.LoadLibrary = library_type

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        library = vars(self)[name] = self.LoadLibrary(name)
        return library

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name)
