"""``struct`` and ``array`` as they are on Windows, where the format ``L`` is a ``DWORD`` and not eight bytes."""

import array as real_array
import functools
import struct
from collections.abc import Callable
from typing import Any

_FOUR_BYTES = str.maketrans("lL", "iI")
_TAKE_A_FORMAT = "calcsize", "iter_unpack", "pack", "pack_into", "unpack", "unpack_from"


@functools.lru_cache
def _on_windows(layout: str | bytes) -> str:
    return (layout.decode() if isinstance(layout, bytes) else layout).translate(_FOUR_BYTES)


def _wrapped(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda layout, /, *values, **named: function(_on_windows(layout), *values, **named)


class Struct(struct.Struct):
    def __init__(self, format: str | bytes) -> None:
        super().__init__(_on_windows(format))


class _ArrayType(type):
    def __instancecheck__(cls, value: object) -> bool:
        """A slice or a sum of arrays has the real type."""
        return isinstance(value, real_array.array) if cls is array else super().__instancecheck__(value)


class array(real_array.array, metaclass=_ArrayType):  # type: ignore[type-arg]
    def __new__(cls, typecode: str, /, *values: Any) -> Any:
        return super().__new__(cls, _on_windows(typecode), *values)


#: What differs in each module.
STRUCT = {name: _wrapped(getattr(struct, name)) for name in _TAKE_A_FORMAT} | {"Struct": Struct}
ARRAY = {"array": array}
