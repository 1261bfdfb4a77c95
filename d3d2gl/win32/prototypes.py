"""Foreign functions as ctypes has them on Windows, where they can also be a DLL's export or a COM object's slot."""

import ctypes
import functools
import sys
from _ctypes import CFuncPtr
from collections.abc import Callable, Sequence
from ctypes import c_void_p
from typing import Any

from d3d2gl.win32.callers import STDCALL, method_caller
from d3d2gl.win32.memory import as_word

_IN, _OUT, _ZERO_BY_DEFAULT = 1, 2, 4


def _is_fundamental(ctype: Any) -> bool:
    """Whether ctypes turns a result of this type into a Python value."""
    return isinstance(ctype, type) and ctypes._SimpleCData in ctype.__bases__


def _result_reader(restype: Any) -> Callable[[Any], Any]:
    if restype is None:
        return lambda result: None
    if _is_fundamental(restype):
        check = getattr(restype, "_check_retval_", None)
        return (lambda result: check(restype(result).value)) if check else lambda result: restype(result).value
    if isinstance(restype, type) and issubclass(restype, (ctypes._Pointer, CFuncPtr)):
        return lambda result: ctypes.cast(result, restype)
    return restype  # type: ignore[no-any-return]


class Function:
    """Does what a foreign function does with ``restype``, ``errcheck`` and parameters' flags.

    The callee knows its own parameters, so ``argtypes`` that were written for 32 bits cut no pointer short, and neither
    does the default ``restype``.
    """

    def __init__(self, name: str, call: Callable[..., Any], entry: Callable[[], Any] | None = None) -> None:
        self.__name__, self._call, self._entry = name, call, entry
        self.errcheck: Callable[[Any, Function, tuple[Any, ...]], Any] | None = None
        self._restype: Any = ctypes.c_int
        self._argtypes: Sequence[Any] | None = None
        self._read_result: Callable[[Any], Any] | None = None
        self._flags: Sequence[tuple[Any, ...]] = ()
        self._has_own_conversions = False

    def __repr__(self) -> str:
        return f"<--win32's function {self.__name__}>"

    @property
    def _as_parameter_(self) -> Any:
        """Its address in C."""
        if self._entry is None:
            raise AttributeError("_as_parameter_")
        return self._entry()

    @property
    def restype(self) -> Any:
        return self._restype

    @restype.setter
    def restype(self, restype: Any) -> None:
        self._restype, self._read_result = restype, _result_reader(restype)

    @property
    def argtypes(self) -> Sequence[Any] | None:
        return self._argtypes

    @argtypes.setter
    def argtypes(self, argtypes: Sequence[Any] | None) -> None:
        self._argtypes = argtypes
        self._has_own_conversions = any(hasattr(each.from_param, "__code__") for each in argtypes or ())

    def with_flags(self, argtypes: Sequence[Any], flags: Sequence[tuple[Any, ...]] | None) -> "Function":
        """Each of ``flags`` is a parameter's direction, and may go on with its name and its default."""
        self.argtypes, self._flags = argtypes, flags or ()
        self._has_own_conversions |= bool(flags)
        return self

    def __call__(self, /, *values: Any, **named: Any) -> Any:
        if self._has_own_conversions or self.errcheck or named:
            return self._call_in_full(values, named)
        if self._read_result:
            return self._read_result(self._call(*values))
        return self._call(*values)

    def _call_in_full(self, values: tuple[Any, ...], named: dict[str, Any]) -> Any:
        outs: list[Any] = []
        if self._flags or named:
            values = tuple(self._bound(list(values), named, outs))
        converted = list(values)
        for index, (argtype, value) in enumerate(zip(self._argtypes or (), values, strict=False)):
            converted[index] = argtype.from_param(value) if hasattr(argtype.from_param, "__code__") else value
        result = self._call(*converted)
        result = self._read_result(result) if self._read_result else result
        if self.errcheck and (checked := self.errcheck(result, self, values)) is not values:
            return checked
        outs = [each.value if _is_fundamental(type(each)) else each for each in outs]
        return result if not outs else outs[0] if len(outs) == 1 else tuple(outs)

    def _bound(self, given: list[Any], named: dict[str, Any], outs: list[Any]) -> Any:
        for argtype, (direction, name, *default) in zip(self._argtypes or (), map(_named, self._flags), strict=False):
            if direction & (_IN | _OUT) == _OUT:
                value = default[0] if default else argtype() if issubclass(argtype, ctypes.Array) else argtype._type_()
            elif given or name in named:
                value = given.pop(0) if given else named.pop(name)
            elif default or direction & _ZERO_BY_DEFAULT:
                value = default[0] if default else 0
            else:
                raise TypeError(f"{self.__name__}: the argument {name or ''} is missing")
            if direction & _OUT:
                outs.append(value)
            is_pointee = issubclass(argtype, ctypes._Pointer) and isinstance(value, argtype._type_)
            yield _Pointee(value) if is_pointee and isinstance(value, ctypes._SimpleCData) else value
        if given or named:
            raise TypeError(f"{self.__name__}: there are too many arguments")


def _named(flags: tuple[Any, ...]) -> tuple[Any, ...]:
    return flags if len(flags) > 1 else (*flags, None)


class _Pointee:
    """A number that is passed by reference, and that ``errcheck`` can read as the number."""

    def __init__(self, number: Any) -> None:
        self._number, self._as_parameter_ = number, ctypes.byref(number)

    @property
    def value(self) -> Any:
        return self._number.value


def slot_function(
    slot: int, name: str, restype: Any, argtypes: Sequence[Any], flags: Any = None, iid: object = None
) -> Function:
    """Takes any kind of pointer to a COM object, and then the method's arguments."""
    method = method_caller(name, slot, restype, argtypes, raises_com_error=iid is not None)

    def call(this: Any, *values: Any) -> Any:
        return method(this if isinstance(this, c_void_p) else c_void_p(as_word(this)), *values)

    return Function(name, call).with_flags((c_void_p, *argtypes), ((_IN,), *flags)) if flags else Function(name, call)


@functools.cache
def WINFUNCTYPE(restype: Any, *argtypes: Any, **options: bool) -> Any:
    base = STDCALL(restype, *argtypes, **options if sys.platform == "win32" else {})

    class WinFunctionType(base):  # type: ignore[valid-type, misc]
        _flags_, _argtypes_, _restype_ = base._flags_, base._argtypes_, base._restype_

        def __new__(cls, *values: Any) -> Any:
            """Of an address or a Python function, of ``(name, library)``, or of a slot and a name."""
            if values and isinstance(values[0], tuple):
                (name, library), flags = values[0], values[1:] and values[1]
                if isinstance(function := library[name], Function):
                    function.restype = restype
                    return function.with_flags(argtypes, flags or None)
            elif len(values) > 1 and sys.platform != "win32":
                return slot_function(*values[:2], restype, argtypes, *values[2:])  # type: ignore[call-arg]
            return super().__new__(cls, *values)

    return WinFunctionType
