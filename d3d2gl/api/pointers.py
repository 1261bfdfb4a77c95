"""Follows ctypes' pointers. Only memory that a pointer keeps alive is read, since a bare address may dangle."""

import ctypes
import functools
import operator
from typing import Any

from d3d2gl.api.errors import invalid_call, wrong_type

ByRef: Any = type(ctypes.byref(ctypes.c_int()))
C_POINTERS = (ByRef, ctypes._Pointer)
NULLABLE = (int, ctypes._Pointer, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_wchar_p)
_INDIRECT = (ByRef, *NULLABLE)
_C_OBJECTS = (ctypes.Structure, ctypes.Union, ctypes.Array, ctypes._SimpleCData)
_CONTAINERS = (ctypes.Array, ctypes.Structure, ctypes.Union)
#: ctypes forgets an array's type with its last instance, and is slow to make one.
_array_type: Any = functools.lru_cache(1024)(operator.mul)


def is_c_pointer(value: object) -> bool:
    return isinstance(value, C_POINTERS)


def optional(value: Any) -> Any:
    """None for every spelling of ``NULL`` (None, 0, a null ctypes pointer); anything else as it is."""
    return None if isinstance(value, NULLABLE) and not value else value


def dereference(value: Any) -> Any:
    """What ``byref(x)`` or ``pointer(x)`` points to, None for ``NULL``, and anything else as it is.

    For ``byref(x, offset)`` that is an array, as from ``array_at``.
    """
    if not isinstance(value, _INDIRECT):
        return value
    if not (isinstance(value, C_POINTERS) and value):
        return optional(value)
    target, offset = _target(value)
    return array_at(value) if offset else target


def array_at(value: Any) -> Any:
    """As ``dereference``, for an array. As in C, ``byref(v[3])`` and ``byref(v, offset)`` reach to the end of ``v``."""
    if not isinstance(value, _INDIRECT):
        return value
    if not (isinstance(value, C_POINTERS) and value):
        return optional(value)
    target, offset = _target(value)
    whole, start = _surroundings(target, offset)
    if whole is target and not offset:
        return target
    element: Any = type(target)
    while issubclass(element, ctypes.Array) and (element is type(target) or offset % ctypes.sizeof(element)):
        element = element._type_
    if not ctypes.sizeof(element) or offset % ctypes.sizeof(element):
        element = ctypes.c_ubyte
    return _array_type(element, (ctypes.sizeof(whole) - start) // ctypes.sizeof(element)).from_buffer(whole, start)


def memory_at(value: Any) -> Any:
    """As ``array_at``, for a caller that needs no types."""
    if not isinstance(value, _INDIRECT):
        return value
    if not (isinstance(value, C_POINTERS) and value or isinstance(value, ctypes.c_void_p) and value._objects):
        return optional(value)
    whole, start = _surroundings(*_target(value))
    return memoryview(whole).cast("B")[start:] if start else whole


def _target(pointer: Any) -> tuple[Any, int]:
    """The object that the pointer was made from, and how far into that it points."""
    address = ctypes.memset(pointer, 0, 0)  # It returns the address. ``cast`` would make the pointer hold itself.
    if isinstance(pointer, ByRef):
        return pointer._obj, address - ctypes.addressof(pointer._obj)
    kept = pointer._objects
    for owner in kept.values() if isinstance(kept, dict) else ():
        if isinstance(owner, _C_OBJECTS) and ctypes.addressof(owner) == address:
            return owner, 0
    raise wrong_type("a pointer", "byref(x), pointer(x) or x itself, so that its size is known", pointer)


def _surroundings(target: Any, offset: int) -> tuple[Any, int]:
    """The outermost array or structure that the target is a part of, and where in that the offset leads."""
    whole = target
    while (outer := whole._b_base_) is not None and isinstance(outer, _CONTAINERS):
        whole = outer
    start = ctypes.addressof(target) + offset - ctypes.addressof(whole)
    if not 0 <= start <= ctypes.sizeof(whole):
        raise invalid_call(f"byref's offset, {offset}, leads out of the {ctypes.sizeof(whole)} bytes that are there")
    return whole, start
