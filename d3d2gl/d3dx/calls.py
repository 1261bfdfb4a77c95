"""Lets D3DX's functions be plain arithmetic: unusual arguments are looked at only after a call has failed."""

import functools
import inspect
import math
import struct
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from d3d2gl.api import arguments

_P = ParamSpec("_P")
_R = TypeVar("_R")


def explained(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Decorator: accepts ctypes scalars for floats, and says what to write for a wrong type or a C out parameter."""

    @functools.wraps(function)
    def call(*values: _P.args, **keywords: _P.kwargs) -> _R:
        try:
            return function(*values, **keywords)
        except (TypeError, ValueError, OverflowError, struct.error) as error:
            return _retry_or_explain(function, values, keywords, error)

    return call


def _retry_or_explain(
    function: Callable[..., _R], values: tuple[Any, ...], keywords: dict[str, Any], error: Exception
) -> _R:
    name, signature = function.__name__, inspect.signature(function)
    if len(values) > len(signature.parameters):
        usage = f"result = {name}({', '.join(key for key in signature.parameters if key != 'self')})"
        raise TypeError(f"{name}: out parameters are returned, not passed; write {usage}") from None
    try:
        given = signature.bind(*values, **keywords).arguments
        floats = [key for key in given if signature.parameters[key].annotation is float]
        converted = {key: arguments.real(given[key], f"{name}: {key}") for key in floats}
    except TypeError as clearer:
        raise clearer from None
    if isinstance(error, ValueError):  # Python refuses the sine of an infinity, which in C is NaN.
        converted = {key: math.nan if math.isinf(value) else value for key, value in converted.items()}
    if any(repr(given[key]) != repr(converted[key]) for key in floats):
        return explained(function)(**given | converted)
    if isinstance(error, ValueError) or str(error).startswith(name):
        raise error
    raise TypeError(f"{name}: {error}") from error
