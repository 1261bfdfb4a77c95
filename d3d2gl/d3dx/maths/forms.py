"""The two forms of a maths function: the short one returns its results, and C's writes them to out parameters.

Each function is written once, in the short form. A call with more arguments than that takes is in C's form.
"""

import ctypes
import functools
import inspect
import numbers
import struct
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeVar, cast, overload

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Null
from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.d3dx import calls

_P = ParamSpec("_P")
_R = TypeVar("_R", covariant=True)
_S = TypeVar("_S", covariant=True)
_T = TypeVar("_T")
_Out = TypeVar("_Out", bound=Data | list[float])

_CForm = Callable[[Callable[..., Any], tuple[Any, ...]], Any]

_FAILURES = (*calls.ARGUMENT_ERRORS, ValueError)
#: For each type that functions return, what writes one's bytes over another.
_copiers: dict[type, Callable[[Any, int, bytes], None]] = {}


class WithOut(Protocol[_P, _R]):
    """A function that also takes C's ``pOut`` first, writes to it and returns it."""

    @overload
    def __call__(self, *values: _P.args, **keywords: _P.kwargs) -> _R:
        """The short form: returns what C writes to ``pOut``."""

    @overload
    def __call__(self, pOut: Null, /, *values: _P.args, **keywords: _P.kwargs) -> _R: ...
    @overload
    def __call__(self, pOut: _Out, /, *values: _P.args, **keywords: _P.kwargs) -> _Out:
        """C's form: writes to ``pOut``, and returns it."""


class WithOuts(Protocol[_P, _R, _S]):
    """A function of several results that also takes C's out parameters, and then returns what C returns."""

    @overload
    def __call__(self, *values: _P.args, **keywords: _P.kwargs) -> _R:
        """The short form: returns what C writes to its out parameters, in their order."""

    @overload
    def __call__(self, *values: object) -> _S:
        """C's form: writes to the out parameters."""


def _floats_of(value: Any) -> NDArray[Any]:
    if isinstance(value, ctypes.Structure):
        return np.frombuffer(bytes(value), np.float32)
    with np.errstate(all="ignore"):
        return value if isinstance(value, np.ndarray) else np.array([value], np.float32)


def store(target: Any, value: Any, name: str) -> None:
    """Writes a result over the start of the application's own. ``NULL`` does not want it."""
    kind = type(value)
    if type(target) is not kind and (target := arguments.dereference(target)) is None:
        return
    if type(target) is kind and kind in _copiers:
        _copiers[kind](target, 0, bytes(value))
        return
    floats = _floats_of(value)
    slots = _slots(target, floats.dtype, name)
    if len(slots) < len(floats):
        raise invalid_call(f"{name} holds {len(slots)} numbers; the result has {len(floats)}")
    slots[: len(floats)] = floats.tolist() if isinstance(slots, list) else floats


def _slots(target: Any, dtype: np.dtype[Any], name: str) -> Any:
    """Lists and arrays of floats or doubles take values. Anything else is memory, as are all homes of half floats."""
    if dtype == np.float32:
        if isinstance(target, list) and all(isinstance(item, numbers.Real) for item in target):
            return target
        if not isinstance(target, (np.ndarray, ctypes.Structure)) and _holds_doubles(target):
            target = np.asarray(target)
        if isinstance(target, np.ndarray) and target.dtype.names is None and target.itemsize > 1:
            if target.dtype.kind != "f" or not target.flags.writeable:
                raise wrong_type(name, "a writable array of floats", target)
            return target.flat
    memory = arguments.writable(target, name)
    return np.frombuffer(memory, dtype, len(memory) // dtype.itemsize)


def _holds_doubles(target: Any) -> bool:
    try:
        return memoryview(target).format.endswith("d")
    except TypeError:
        return False


def copied_whole(kind: type[ctypes.Structure]) -> None:
    """Gives ``store`` a short cut from one of these to another."""
    _copiers[kind] = struct.Struct(f"{ctypes.sizeof(kind)}s").pack_into


_WRAPPER = """
def wrap(function, in_c_form):
    def call({names} *more):
        if more:
            return in_c_form(call, ({names}) + more)
        try:
            return function({names})
        except _FAILURES as error:
            return calls.try_again(function, ({names}), error)
    return call
"""


@functools.cache
def _wrapper_maker(count: int) -> Any:
    """A wrapper that names its parameters costs a third of one with ``*values, **keywords``, so it is generated."""
    made: dict[str, Any] = {}
    source = _WRAPPER.format(names="".join(f"value{index}, " for index in range(count)))
    exec(compile(source, f"{__file__}:_WRAPPER", "exec"), globals(), made)
    return made["wrap"]


def both_forms(function: Callable[..., Any], in_c_form: _CForm, usage: str = "") -> Any:
    """``in_c_form(short_form, values)`` gets the calls that have more arguments than the function takes.

    The arguments are looked at only after a failure, since these calls are made for every object in every frame.
    """
    plain = inspect.unwrap(function)
    count = plain.__code__.co_argcount
    call = _wrapper_maker(count)(function, in_c_form)
    names = plain.__code__.co_varnames[:count] + call.__code__.co_varnames[count:]
    call.__code__ = call.__code__.replace(
        co_name=plain.__name__, co_varnames=names
    )  # Errors name the call by its code.
    call.__defaults__ = plain.__defaults__
    functools.update_wrapper(call, function)
    call.__doc__ = "\n\n".join(filter(None, (usage, function.__doc__))) or None
    return call


def input_count(function: Callable[..., Any]) -> int:
    return int(inspect.unwrap(function).__code__.co_argcount)


def wrong_count(function: Callable[..., Any], outs: int, values: tuple[Any, ...]) -> TypeError:
    in_c = f", or C's {input_count(function) + outs}" if outs else ""
    return TypeError(f"{function.__name__} takes {input_count(function)} arguments{in_c}, not {len(values)}")


def without_out(function: Callable[_P, _R]) -> Callable[_P, _R]:
    """Decorator for a function that returns its result in C too."""

    def in_c_form(_short_form: Callable[..., Any], values: tuple[Any, ...]) -> Any:
        raise wrong_count(function, 0, values)

    return cast("Callable[_P, _R]", both_forms(function, in_c_form))


def with_out(function: Callable[_P, _R]) -> WithOut[_P, _R]:
    """Decorator for a function whose first parameter in C is ``pOut``. A result of None leaves that as it is."""
    count = input_count(function) + 1

    def in_c_form(short_form: Callable[..., Any], values: tuple[Any, ...]) -> Any:
        if len(values) > count:
            raise wrong_count(function, 1, values)
        target, result = values[0], short_form(*values[1:])
        if result is None or type(target) is not type(result) and arguments.optional(target) is None:
            return result
        store(target, result, "pOut")
        return target

    usage = "Returns the result. Given C's ``pOut`` first, writes to it and returns it."
    return cast("WithOut[_P, _R]", both_forms(function, in_c_form, usage))


def with_outs(*names: str, first: bool = False, returns: _T) -> Callable[[Callable[_P, _R]], WithOuts[_P, _R, _T]]:
    """Decorator for a function whose last results go to these parameters, which C has last or ``first``.

    C's form then returns the result before those, if there is one, or else ``returns``.
    """

    def decorate(function: Callable[_P, _R]) -> WithOuts[_P, _R, _T]:
        inputs, count = input_count(function), len(names)

        def in_c_form(short_form: Callable[..., Any], values: tuple[Any, ...]) -> Any:
            if len(values) > inputs + count or first and len(values) < inputs + count:
                raise wrong_count(function, count, values)
            targets, given = (values[:count], values[count:]) if first else (values[inputs:], values[:inputs])
            results = short_form(*given)
            for target, result, name in zip(targets, results[-count:], names, strict=False):
                store(target, result, name)
            return results[0] if len(results) > count else returns

        usage = f"Returns a tuple, or writes to C's {', '.join(names)}."
        return cast("WithOuts[_P, _R, _T]", both_forms(function, in_c_form, usage))

    return decorate
