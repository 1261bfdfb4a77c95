"""Calls C functions, in a third less time than ctypes takes when it has ``argtypes``.

A caller is generated as source. It passes on what needs no conversion, which is nearly everything::

    def call(v0, v1, /):
        return function(v0 if type(v0) is int else convert0(v0), v1 if type(v1) is BYREF else convert1(v1))
"""

import ctypes
import functools
from _ctypes import CFuncPtr
from collections.abc import Callable, Sequence
from ctypes import c_char_p, c_float, c_int32, c_size_t, c_uint32, c_void_p, c_wchar_p
from typing import Any

from d3d2gl.win32.errors import HRESULT, COMError, FormatError
from d3d2gl.win32.memory import BYREF, LOWEST_ADDRESS, POINTER_SIZE, WORDS, as_word, value_of

#: Makes the prototypes of functions in Windows' calling convention. Elsewhere they are all written in Python, so
#: a call keeps the interpreter's lock, which a busy thread would be slow to give back.
STDCALL: Any = getattr(ctypes, "WINFUNCTYPE", ctypes.PYFUNCTYPE)
_SHIFT = POINTER_SIZE.bit_length() - 1
_NAMES = {
    "__name__": __name__,
    "BYREF": BYREF,
    "WORDS": WORDS,
    "COMError": COMError,
    "FormatError": FormatError,
    "Pointer": ctypes._Pointer,
    "addressof": ctypes.addressof,
    "as_word": as_word,
    "pointer_at": c_void_p.from_address,
    "c_float": c_float,
    "c_void_p": c_void_p,
    "value_of": value_of,
}
_ANY_POINTER = """
    if not isinstance(pointer, c_void_p):
        pointer = pointer_at(addressof(pointer)) if isinstance(pointer, Pointer) else c_void_p(as_word(pointer))"""
_METHOD = f"""
    this = value_of(pointer)
    if this is None or this < {LOWEST_ADDRESS}:
        raise ValueError("NULL COM pointer access")
    result = functions[WORDS[(WORDS[this >> {_SHIFT}] >> {_SHIFT}) + slot]](pointer, {{}})
    if is_checked and result < 0:
        raise COMError(result, FormatError(result))
    return result
"""


@functools.cache
def untyped(restype: Any) -> Any:
    """A prototype that takes any arguments, each of which says its own type."""
    prototype = STDCALL(restype)
    return type("Untyped", (CFuncPtr,), {"_flags_": prototype._flags_, "_restype_": restype})


class _Functions(dict[int, Any]):
    def __init__(self, restype: Any) -> None:
        self._prototype = untyped(restype)

    def __missing__(self, address: int) -> Any:
        return self.setdefault(address, self._prototype(address))


def _ready_type(ctype: Any) -> str:
    """The name of the type whose values ctypes passes rightly, unaided, for a parameter."""
    if ctype in (c_int32, c_uint32, c_float, c_char_p):
        return "c_float" if ctype is c_float else "bytes" if ctype is c_char_p else "int"
    is_pointer = ctype is c_void_p or isinstance(ctype, type) and issubclass(ctype, ctypes._Pointer)
    return "BYREF" if is_pointer else "None"


@functools.cache
def _code(front: str, body: str, ready_types: tuple[str, ...]) -> Any:
    values = [f"v{at}" for at in range(len(ready_types))]
    passed = (f"v{at} if type(v{at}) is {ready} else convert{at}(v{at})" for at, ready in enumerate(ready_types))
    parameters = ", ".join([*front.split(), *values])
    return compile(f"def call({parameters}): {body.format(', '.join(passed))}", "<call into C>", "exec")


def _generated(name: str, front: str, body: str, types: Sequence[Any], converters: Any, **given: Any) -> Any:
    names = _NAMES | given | {f"convert{at}": convert for at, convert in enumerate(converters)}
    exec(_code(front, body, tuple(map(_ready_type, types))), names)
    call: Any = names["call"]
    call.__name__ = call.__qualname__ = name
    return call


def _method_converter(argtype: Any) -> Any:
    """64-bit Windows passes a large structure by its address, so a binding may say ``GUID`` for ``REFGUID``."""
    is_large = isinstance(argtype, type) and issubclass(argtype, ctypes.Structure) and ctypes.sizeof(argtype) > 8
    return ctypes.byref if is_large else argtype.from_param


def method_caller(
    name: str, slot: int, restype: Any, argtypes: Sequence[Any], raises_com_error: bool, takes_any_pointer: bool = False
) -> Any:
    """A function of a ``c_void_p`` to a COM object, and of the method's arguments."""
    is_checked = raises_com_error and restype is HRESULT
    given = {"functions": _Functions(c_int32 if is_checked else restype), "slot": slot, "is_checked": is_checked}
    body = _ANY_POINTER * takes_any_pointer + _METHOD
    return _generated(name, "pointer", body, argtypes, map(_method_converter, argtypes), **given)


def function_caller(name: str, entry: Any) -> Callable[..., Any]:
    """Calls one of our own C functions with whatever an application may pass to it."""
    types = [c_void_p if each is c_size_t else each for each in entry.argtypes]
    converters = [_CONVERTERS.get(each) or each.from_buffer_copy for each in types]
    function = untyped(entry.restype)(as_word(entry))
    return _generated(name, "", "return function({})", types, converters, function=function)  # type: ignore[no-any-return]


def _pointer(value: Any) -> Any:
    if value is None or isinstance(value, (c_void_p, ctypes.Array, bytes)):
        return value
    return _narrow_text(value) if isinstance(value, str) else c_void_p(as_word(value))


def _narrow_text(value: Any) -> Any:
    """Converted Python 2 leaves a ``str`` where it had bytes."""
    text = value.value if isinstance(value, c_wchar_p) else value
    return text.encode("utf-8", "surrogateescape") if isinstance(text, str) else _pointer(value)


def _wide_text(value: Any) -> Any:
    text = value.decode("utf-16-le") if isinstance(value, bytes) else value
    return c_wchar_p(text) if isinstance(text, str) else _pointer(value)


def _integer(value: Any) -> int:
    return as_word(value) & 0xFFFFFFFF


_CONVERTERS: dict[Any, Callable[[Any], Any]] = {
    c_int32: _integer,
    c_uint32: _integer,
    c_float: lambda value: c_float(getattr(value, "value", value)),
    c_void_p: _pointer,
    c_char_p: _narrow_text,
    c_wchar_p: _wide_text,
}
