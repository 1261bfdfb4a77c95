"""Turns each signature into a C function that makes the Python call.

A thunk is generated as source, so that a call runs only the conversions that it needs. This is the one for
``GetStreamSourceFreq(Stream, out uint)``::

    def GetStreamSourceFreq(address, Stream, p2):
        try:
            this = objects[address]
            if p2 < LOWEST_ADDRESS: raise bad_pointer(p2, "argument 2")
            p2_out = this.GetStreamSourceFreq(Stream)
            p2_store(p2, p2_out)
            return 0
        except BaseException as error:
            return failed(error, signature, (Stream, p2))
"""

import ctypes
import functools
from collections.abc import Callable, Iterator
from ctypes import c_int32, c_size_t, c_uint32, c_void_p
from typing import Any

import d3d2gl
from d3d2gl import d3dx
from d3d2gl.api.errors import D3DError
from d3d2gl.observer import tolerate
from d3d2gl.win32 import errors, memory
from d3d2gl.win32.callers import STDCALL
from d3d2gl.win32.com import adapters, lengths, objects
from d3d2gl.win32.com.kinds import Kind, kind_named
from d3d2gl.win32.com.signatures import Parameter, Signature, table

#: Some bindings declare a `void` method as an HRESULT, so it returns zero.
_RESULT_TYPES = {"HRESULT": c_int32, "void": c_int32, "TRUE": c_uint32, "first": c_size_t}


def _failed(error: BaseException, signature: Signature, values: tuple[Any, ...]) -> int:
    """What a thunk returns after an exception."""
    if isinstance(error, D3DError) and signature.result == "HRESULT":
        errors.last.failure = error.hresult, str(error)
        for parameter, address in zip(signature.parameters, values, strict=True):
            if parameter.direction == "out" and address >= memory.LOWEST_ADDRESS:
                _report_in(parameter, address, error)
        try:
            tolerate("failed-call", str(error))
            return error.hresult
        except BaseException as warning:  # Under `-W error`
            error = warning
    if isinstance(error, D3DError):  # It has no HRESULT to tell by. On Windows, ctypes makes this of the crash.
        error = OSError(str(error))
    errors.raise_in_caller(error)
    return 0


def _report_in(parameter: Parameter, address: int, error: D3DError) -> None:
    if parameter.kind == "messages":
        text = error.message.partition(": ")[2].encode("utf-8", "replace")
        memory.write_pointer(address, objects.hand_over(d3dx.ID3DXBuffer(text + b"\n\0")))
    elif parameter.kind == "memory" or kind_named(parameter.kind).is_counted:
        memory.write_pointer(address, 0)


def _release(interface: Any) -> None:
    if interface is not None:
        interface.Release()


_NAMES = {
    "__name__": __name__,  # Tools take the frames of any other module for the application's.
    "failed": _failed,
    "release": _release,
    **{name: getattr(objects, name) for name in ("objects", "owners", "library")},
    **{name: getattr(memory, name) for name in ("BYTES", "VIEW", "LOWEST_ADDRESS", "bad_pointer", "null_only")},
    **{name: getattr(lengths, name) for name in lengths.__all__},
}


class _Argument:
    """Writes one parameter's part of a thunk, and puts the functions that it calls among ``names``."""

    def __init__(self, parameter: Parameter, position: int, form: str, names: dict[str, Any]) -> None:
        self.parameter, self.kind, self._names = parameter, kind_named(parameter.kind, form), names
        self.name, self._label = parameter.name or f"p{position}", repr(parameter.name or f"argument {position}")
        self.ctype = c_size_t if parameter.direction else self.kind.ctype
        self.is_given, self.is_returned = parameter.direction != "out", parameter.direction.endswith("out")
        #: What the Python call gets. A converted value takes a new name, since ``failed`` needs the raw ones.
        self.value = f"{self.name}_in" if parameter.direction else self.name

    def _function(self, method: str) -> str:
        self._names[f"{self.name}_{method}"] = getattr(self.kind, method)
        return f"{self.name}_{method}"

    def before(self) -> Iterator[str]:
        name, (direction, _, length, _, may_be_null) = self.name, self.parameter
        if not direction and self.kind.take:
            yield f"{name} = {self._function('take')}({name})"
        elif direction == "out":
            check = f"0 < {name}" if may_be_null else name
            yield f"if {check} < LOWEST_ADDRESS: raise bad_pointer({name}, {self._label})"
        elif direction:
            method = "share" if direction == "fill" else "read"
            if length is None:
                reading = f"{self._function(method)}({name})"
            elif length == "...":
                reading = f"VIEW[{name}:]"
            elif direction == "in" and type(self.kind).read_array is Kind.read_array:
                reading = f"BYTES[{name} : {name} + ({length}) * {self.kind.size}]"
            else:
                reading = f"{self._function(method + '_array')}({name}, {length})"
            yield f"{self.value} = {reading} if {name} >= LOWEST_ADDRESS else null_only({name}, {self._label})"

    def after(self, owner: str) -> Iterator[str]:
        name, parameter = self.name, self.parameter
        if self.is_returned:
            method = "write_array" if parameter.length is not None else "store" if self.kind.store else "write"
            values = [name, f"{name}_out"] + [owner] * (method != "store")
            yield f"{f'if {name}: ' * parameter.may_be_null}{self._function(method)}({', '.join(values)})"
            if parameter.may_be_null and self.kind.is_counted:
                yield f"else: release({name}_out)"
        elif parameter.direction == "fill" and self.kind.is_copied:
            yield f"{self._function('write')}({name}, {self.value}, {owner})"


def _body(signature: Signature, arguments: list[_Argument], callee: str, owner: str) -> Iterator[str]:
    for argument in sorted(arguments, key=lambda each: bool(each.parameter.direction)):  # Lengths may need values.
        yield from argument.before()
    given = ["this"] * (callee == "adapter") + [each.value for each in arguments if each.is_given]
    outs = [f"{each.name}_out" for each in arguments if each.is_returned]
    result = signature.result
    has_own_result = result not in _RESULT_TYPES or result == "HRESULT" and not outs
    yield f"{', '.join(['result'] * has_own_result + outs) or '_'} = {callee}({', '.join(given)})"
    if result == "first" and outs:
        yield f"if {outs[0]} is None: return 0"
    for argument in arguments:
        yield from argument.after(owner)
    if result not in _RESULT_TYPES and kind_named(result).give:
        yield f"return give(result, {owner})"
    elif result == "first":
        yield f"return {arguments[0].name}"
    else:
        yield f"return {'result' if has_own_result else int(result == 'TRUE')}"


def _python_function(signature: Signature, is_method: bool) -> tuple[Callable[..., Any], list[Any]]:
    """The thunk, and the types of its parameters."""
    names: dict[str, Any] = _NAMES | {"signature": signature}
    arguments = [_Argument(each, at, signature.form, names) for at, each in enumerate(signature.parameters, 1)]
    if signature.result not in _RESULT_TYPES:
        names["give"] = kind_named(signature.result).give
    name = signature.name.removesuffix(signature.form)
    if is_method and name in ("AddRef", "Release"):
        names["count"] = objects.add_reference if name == "AddRef" else objects.release
        lines = ["return count(address)"]
    elif is_method:
        names["adapter"] = signature.has_adapter and getattr(adapters, name)
        callee = "adapter" if signature.has_adapter else f"this.{name}"
        lines = ["this = objects[address]", *_body(signature, arguments, callee, "owners[address]")]
    else:
        names["function"] = getattr(adapters if signature.has_adapter else d3dx if "D3DX" in name else d3d2gl, name)
        lines = list(_body(signature, arguments, "function", "library"))
    listed = "".join(f"{each.name}, " for each in arguments)
    source = [f"def {signature.name}({'address, ' * is_method}{listed}):", "    try:"]
    source += [f"        {line}" for line in lines]
    source += ["    except BaseException as error:", f"        return failed(error, signature, ({listed}))"]
    exec(compile("\n".join(source), f"<{signature.name} for C>", "exec"), names)
    return names[signature.name], [c_size_t] * is_method + [each.ctype for each in arguments]


def result_type(signature: Signature) -> Any:
    if signature.result in _RESULT_TYPES:
        return _RESULT_TYPES[signature.result]
    ctype = kind_named(signature.result).ctype
    return c_size_t if ctype is ctypes.c_char_p else ctype


@functools.cache
def thunk(signature: Signature, is_method: bool) -> Any:
    """The C function, which lives as long as the process."""
    function, types = _python_function(signature, is_method)
    return STDCALL(result_type(signature), *types)(function)


@functools.cache
def _table_of(interface: str) -> Any:
    signatures = table()[interface]
    return (c_void_p * len(signatures))(*(ctypes.cast(thunk(each, True), c_void_p) for each in signatures))


def table_address(interface: str) -> int:
    return ctypes.addressof(_table_of(interface))
