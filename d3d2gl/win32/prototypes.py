"""Foreign functions as ctypes has them on Windows, where they can also be a DLL's export or a COM object's slot."""

import ctypes
import functools
import operator
import sys
from _ctypes import CFuncPtr
from collections.abc import Callable, Sequence
from ctypes import c_void_p
from typing import Any

from d3d2gl.win32.callers import STDCALL, method_caller

_IN, _OUT, _ZERO_BY_DEFAULT = 1, 2, 4


def _is_fundamental(ctype: Any) -> bool:
    """Whether ctypes turns a result of this type into a Python value."""
    return isinstance(ctype, type) and ctypes._SimpleCData in ctype.__bases__


def _result_reader(restype: Any) -> Callable[[Any], Any]:
    if restype is None:
        return lambda result: None
    if restype is ctypes.py_object:
        return lambda result: ctypes.cast(result, restype).value
    if _is_fundamental(restype):
        check = getattr(restype, "_check_retval_", None)
        return (lambda result: check(restype(result).value)) if check else lambda result: restype(result).value
    if isinstance(restype, type) and issubclass(restype, (ctypes._Pointer, CFuncPtr)):
        return lambda result: ctypes.cast(result, restype)
    return restype  # type: ignore[no-any-return]


def _conversion(argtype: Any) -> Callable[[Any], Any] | None:
    """The application's own ``from_param``, or ctypes' rule that a ``T`` goes by reference for a ``POINTER(T)``."""
    if hasattr(argtype.from_param, "__code__"):
        return argtype.from_param  # type: ignore[no-any-return]
    if argtype is ctypes.py_object:
        return lambda value: value if isinstance(value, argtype) else argtype(value)
    is_pointer = isinstance(argtype, type) and issubclass(argtype, ctypes._Pointer)
    if is_pointer and not issubclass(target := argtype._type_, (ctypes.Structure, ctypes.Union, ctypes.Array)):
        return lambda value: ctypes.byref(value) if isinstance(value, target) else value
    return None  # A structure or an array stands for its address anyway.


class Function:
    """Does what a foreign function does with ``restype``, ``errcheck`` and parameters' flags.

    The callee knows its own parameters, so ``argtypes`` that were written for 32 bits cut no pointer short, and neither
    does the default ``restype``.
    """

    #: A call goes straight to the callee while nothing is to be done around it.
    __call__: Any = property(operator.attrgetter("_way"))

    def __init__(self, name: str, call: Callable[..., Any], entry: Callable[[], Any] | None = None) -> None:
        self.__name__, self._call, self._entry = name, call, entry
        self.errcheck: Callable[[Any, Function, tuple[Any, ...]], Any] | None = None
        self._restype: Any = ctypes.c_int
        self._argtypes: Sequence[Any] | None = None
        self._read_result: Callable[[Any], Any] | None = None
        self._flags: Sequence[tuple[Any, ...]] = ()
        #: A call with so many arguments needs nothing of the flags.
        self._plain_count: int | None = None
        #: By position, for the parameters where ``argtypes`` decides what is passed.
        self._conversions: list[tuple[int, Callable[[Any], Any]]] = []

    def __setattr__(self, name: str, value: Any) -> None:
        super().__setattr__(name, value)
        own = vars(self)
        has_work = any(map(own.get, ("errcheck", "_flags", "_conversions", "_read_result")))
        own["_way"] = self._call_converting if has_work else own.get("_call")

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
        self._conversions = [(at, convert) for at, each in enumerate(argtypes or ()) if (convert := _conversion(each))]

    def with_flags(self, argtypes: Sequence[Any], flags: Sequence[tuple[Any, ...]] | None) -> "Function":
        """Each of ``flags`` is a parameter's direction, and may go on with its name and its default."""
        self.argtypes, self._flags = argtypes, flags or ()
        self._plain_count = None if any(each[0] & _OUT for each in self._flags) else len(self._flags)
        return self

    def _call_converting(self, /, *values: Any, **named: Any) -> Any:
        if self._flags and len(values) != self._plain_count or self.errcheck or named:
            return self._call_in_full(values, named)
        result = self._call(*(self._converted(values) if self._conversions else values))
        return self._read_result(result) if self._read_result else result

    def _converted(self, values: tuple[Any, ...]) -> list[Any]:
        converted = list(values)
        for at, convert in self._conversions:
            if at < len(values):
                converted[at] = convert(values[at])
        return converted

    def _call_in_full(self, values: tuple[Any, ...], named: dict[str, Any]) -> Any:
        outs: list[Any] = []
        if self._flags or named:
            values = tuple(self._bound(list(values), named, outs))
        result = self._call(*self._converted(values))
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
            yield value
        if given or named:
            raise TypeError(f"{self.__name__}: there are too many arguments")


def _named(flags: tuple[Any, ...]) -> tuple[Any, ...]:
    return flags if len(flags) > 1 else (*flags, None)


def slot_function(
    slot: int, name: str, restype: Any, argtypes: Sequence[Any], flags: Any = None, iid: object = None
) -> Function:
    """Takes any kind of pointer to a COM object, and then the method's arguments."""
    call = method_caller(name, slot, restype, argtypes, raises_com_error=iid is not None, takes_any_pointer=True)
    return Function(name, call).with_flags((c_void_p, *argtypes), ((_IN,), *flags)) if flags else Function(name, call)


def flagged_method(raw: Any, in_full: Function, argtypes: Sequence[Any], flags: Sequence[tuple[Any, ...]]) -> Any:
    """``in_full`` as a method, with a short way for the usual call: all ins by position, and at most a last out."""
    if all(len(each) < 3 and not each[0] & _OUT for each in flags):  # With the parameters' names, `raw` does it all.
        names = ["pointer", *(_named(each)[1] or "" for each in flags)]
        raw.__code__ = raw.__code__.replace(co_varnames=(*names, *raw.__code__.co_varnames[len(names) :]))
        return raw
    count = sum(not each[0] & _OUT for each in flags)
    has_out = count == len(flags) - 1 and flags[-1][0] == _OUT and len(flags[-1]) < 3
    out_type = argtypes[-1]._type_ if has_out and issubclass(argtypes[-1], ctypes._Pointer) else None
    is_usual, is_fundamental, byref = out_type or count == len(flags), _is_fundamental(out_type), ctypes.byref

    def method(this: Any, /, *values: Any, **named: Any) -> Any:
        if named or len(values) != count or not is_usual:
            return in_full(this, *values, **named)
        if out_type is None:
            return raw(this, *values)
        raw(this, *values, byref(out := out_type()))
        return out.value if is_fundamental else out

    return method


@functools.cache
def WINFUNCTYPE(restype: Any, *argtypes: Any, **options: bool) -> Any:
    return _prototype(STDCALL(restype, *argtypes, **options if sys.platform == "win32" else {}))


@functools.cache
def CFUNCTYPE(restype: Any, *argtypes: Any, **options: bool) -> Any:
    """64-bit Windows has one calling convention, so this also serves for exports and slots."""
    return _prototype(ctypes.CFUNCTYPE(restype, *argtypes, **options))


def _prototype(base: Any) -> Any:
    restype, argtypes = base._restype_, base._argtypes_

    class FunctionType(base):  # type: ignore[misc]
        _flags_, _argtypes_, _restype_ = base._flags_, argtypes, restype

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

    return FunctionType
