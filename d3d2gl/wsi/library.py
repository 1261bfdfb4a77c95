"""Declares C functions briefly, and says what to install when OpenGL is missing."""

import ctypes
import functools
import sys
from typing import Any

from d3d2gl.api.constants import D3DERR_NOTAVAILABLE
from d3d2gl.api.errors import D3DError, failure

#: A signature is a letter for each parameter, a colon, and a letter for the result if there is one.
TYPES: dict[str, Any] = {
    "i": ctypes.c_int,
    "u": ctypes.c_uint,
    "n": ctypes.c_ssize_t,
    "q": ctypes.c_uint64,
    "f": ctypes.c_float,
    "d": ctypes.c_double,
    "p": ctypes.c_void_p,
    "s": ctypes.c_char_p,
    "w": ctypes.c_wchar_p,
}


@functools.cache
def _function_type(keeps_gil: bool) -> Any:
    """Unlike ``WINFUNCTYPE``'s, these take any number of arguments until they are given ``argtypes``."""
    convention = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)(None)._flags_  # 32-bit Windows has stdcall.
    gil = ctypes.PYFUNCTYPE(None)._flags_ & ~ctypes.CFUNCTYPE(None)._flags_
    base = ctypes._CFuncPtr  # type: ignore[attr-defined]
    return type("Function", (base,), {"_flags_": convention | gil * keeps_gil, "_restype_": None})


def function_at(address: int, signature: str, keeps_gil: bool = False) -> Any:
    """With no parameters in its signature, a function takes ints, bytes, None and ctypes objects as they come."""
    parameters, _, result = signature.partition(":")
    function = _function_type(keeps_gil)(address)
    function.restype = TYPES.get(result)
    if parameters:
        function.argtypes = [TYPES[letter] for letter in parameters]
    return function


class Library:
    """A system library. Its functions are our own objects, so no other user of ctypes sees their types."""

    def __init__(self, name: str, mode: int = ctypes.DEFAULT_MODE) -> None:
        try:
            self._library = ctypes.CDLL(name, mode)
        except OSError as error:
            raise no_driver(str(error)) from None

    def address(self, name: str) -> int:
        """Zero if there is no such symbol."""
        return ctypes.cast(getattr(self._library, name, None) or 0, ctypes.c_void_p).value or 0

    def __call__(self, name: str, signature: str, keeps_gil: bool = False) -> Any:
        if not (address := self.address(name)):
            raise no_driver(f"{self._library._name} has no {name}")
        return function_at(address, signature, keeps_gil)


def int_list(*values: int) -> ctypes.Array[ctypes.c_int]:
    return (ctypes.c_int * len(values))(*values)


def no_driver(cause: str) -> D3DError:
    advice = "Install the graphics card's driver"
    if sys.platform not in ("win32", "darwin"):
        advice += ", or Mesa (on Debian and Ubuntu: apt install libegl1 libegl-mesa0 libgl1-mesa-dri)"
    return failure(D3DERR_NOTAVAILABLE, f"there is no OpenGL 3.3 driver: {cause}. {advice}")
