"""Gives D3DX's functions the calling convention, so that their bodies can be plain Python."""

import functools
import inspect
import math
import struct
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from d3d2gl.api import arguments

_P = ParamSpec("_P")
_R = TypeVar("_R")

ARGUMENT_ERRORS = (TypeError, OverflowError, struct.error)


def explained(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Calls the function once, with None for a ``NULL`` in any ``pName`` and a number for any ``float``.

    A wrong type, or an out parameter passed the C way, gets a ``TypeError`` that says what to write.
    """
    readers = _readers(function)

    @functools.wraps(function)
    def call(*values: Any, **keywords: Any) -> _R:
        try:
            if readers:
                values = _read(readers, values, keywords)
            return function(*values, **keywords)
        except ARGUMENT_ERRORS as error:
            if _came_through_the_application(error):
                raise
            raise _explanation(function, values, error) from None

    return call


_Reader = Callable[[Any, str], Any]


def _pointer(value: Any, _name: str) -> Any:
    return arguments.optional(value)


def _number(value: Any, name: str) -> Any:
    return value if type(value) is float and -3e38 < value < 3e38 else arguments.real(value, name)


def _readers(function: Callable[..., Any]) -> list[tuple[int, str, _Reader]]:
    """Each parameter that needs reading, with its position. ``inspect.signature`` would slow the import down."""
    code, annotations = inspect.unwrap(function).__code__, function.__annotations__
    readers: list[tuple[int, str, _Reader]] = []
    for position, name in enumerate(code.co_varnames[: code.co_argcount]):
        if annotations.get(name) in (float, "float"):
            readers.append((position, name, _number))
        elif name.startswith("p") and name.lstrip("p")[:1].isupper():
            readers.append((position, name, _pointer))
    return readers


def _read(
    readers: list[tuple[int, str, _Reader]], values: tuple[Any, ...], keywords: dict[str, Any]
) -> tuple[Any, ...]:
    """Returns the positional arguments, and changes the keywords in place."""
    result = list(values)
    for position, name, read in readers:
        if position < len(result):
            result[position] = read(result[position], name)
        elif name in keywords:
            keywords[name] = read(keywords[name], name)
    return tuple(result)


def try_again(function: Callable[..., _R], values: tuple[Any, ...], error: Exception) -> _R:
    """``explained`` after the fact, for a function with no effects: reads the arguments of a call that has failed."""
    readers = _readers(function)
    if isinstance(error, ValueError):  # Python refuses the sine of an infinity, which in C is NaN.
        readers = [(position, name, _finite if read is _number else read) for position, name, read in readers]
    else:  # A float that is too large for single precision becomes an infinity.
        readers = [(position, name, arguments.real if read is _number else read) for position, name, read in readers]
    try:
        read = _read(readers, values, {})
    except TypeError as clearer:
        raise _explanation(function, values, clearer) from None
    if repr(read) != repr(values):
        try:
            return function(*read)
        except (*ARGUMENT_ERRORS, ValueError) as next_error:
            return try_again(function, read, next_error)
    raise _explanation(function, values, error) from None


def _finite(value: Any, name: str) -> float:
    number = arguments.real(value, name)
    return math.nan if math.isinf(number) else number


def _came_through_the_application(error: Exception) -> bool:
    """An error from the application's own callback is the application's to see as it is."""
    import traceback

    modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_tb(error.__traceback__))
    return not all(module.startswith(("d3d2gl.", "numpy.", "contextlib")) for module in modules)


def _explanation(function: Callable[..., Any], values: tuple[Any, ...], error: Exception) -> Exception:
    name, parameters = function.__name__, inspect.signature(function).parameters
    if len(values) > len(parameters):
        usage = f"result = {name}({', '.join(key for key in parameters if key != 'self')})"
        return TypeError(f"{name}: out parameters are returned, not passed; write {usage}")
    if isinstance(error, ValueError) or str(error).startswith((name, function.__qualname__, "D3DX")):
        return error
    return TypeError(f"{name}: {error}").with_traceback(error.__traceback__)
