"""Lets ``ctypes.memmove`` and ``ctypes.memset`` take a lock's view, as they take the pointer that C gets.

ctypes refuses a ``memoryview``, which cannot be subclassed either. So the two function objects change their class,
which also reaches a program that has already imported them by name. Calls without a view do what they did before.
"""

import ctypes
import functools
from typing import Any

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call


def _as_pointer(value: Any, size: Any, name: str) -> Any:
    """A view as a pointer to its memory. Unlike C, a copy that would run past the end is refused."""
    if type(value) is not memoryview:
        return value
    data = arguments.writable(value, name) if name == "destination" else arguments.readable(value, name)
    if (count := arguments.unsigned(size, "the count")) > len(data):
        raise invalid_call(f"the count is {count}, but the {name} holds {len(data)} bytes")
    return data.tobytes() if data.readonly else ctypes.byref(ctypes.c_char.from_buffer(data if count else bytearray(1)))


@functools.cache
def let_ctypes_copy_views() -> None:
    functions: tuple[Any, ...] = (ctypes.memmove, ctypes.memset)
    for function in functions:
        plain = type(function)

        class TakingViews(plain):  # type: ignore[valid-type, misc]
            _flags_, _argtypes_, _restype_ = plain._flags_, plain._argtypes_, plain._restype_

            def __call__(self, destination: Any, source: Any, count: Any) -> Any:
                destination = _as_pointer(destination, count, "destination")
                return super().__call__(destination, _as_pointer(source, count, "source"), count)

        function.__class__ = TakingViews
