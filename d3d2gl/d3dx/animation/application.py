"""Reads what the application passes to animation's calls, and calls the application back."""

import math
import numbers
from typing import Any, TypeAlias

from d3d2gl.api.aliases import Real
from d3d2gl.api.errors import failure, wrong_type

Double: TypeAlias = Real
"""A ``DOUBLE``. It is not annotated as ``float``, which ``explained`` would round to single precision."""


def double(value: Double, name: str) -> float:
    if type(value) is float:
        return value
    if not isinstance(number := getattr(value, "value", value), numbers.Real):
        raise wrong_type(name, "a number", value)
    try:
        return float(number)
    except OverflowError:
        return -math.inf if number < 0 else math.inf


def call_back(implementation: Any, method: str, *values: Any) -> Any:
    """The application's method may fail by raising or, as in C, by returning a failing ``HRESULT``."""
    if not hasattr(implementation, method):
        raise wrong_type("the application's interface", f"an object with the method {method}", implementation)
    result = getattr(implementation, method)(*values)
    if type(result) is int and result & 0x80000000:
        raise failure(result & 0xFFFFFFFF, f"the application's {method} failed")
    return result
