"""Reads arguments in every form that the calling convention allows. ``name`` is the argument's, for errors."""

import ctypes
import functools
import math
import numbers
import operator
import struct
from array import ArrayType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.errors import invalid_call, wrong_type
from d3d2gl.api.pointers import NULLABLE, ByRef, array_at, memory_at
from d3d2gl.api.pointers import dereference as dereference
from d3d2gl.api.pointers import is_c_pointer as is_c_pointer
from d3d2gl.api.pointers import optional as optional

_FLOAT, _DWORD = struct.Struct("<f"), struct.Struct("<I")
_S = TypeVar("_S", bound=ctypes.Structure)
_PLAIN_BUFFERS = frozenset((memoryview, bytes, bytearray))
_BUFFER = "a buffer (bytes, array, ctypes or numpy) or a list of structures"


def _scalar(value: Any) -> Any:
    return value.value or 0 if isinstance(value, ctypes._SimpleCData) else value


def integer(value: Any, name: str) -> int:
    """A whole number, with its sign."""
    if type(value) is int:
        return value
    try:
        return int(operator.index(bool(value) if isinstance(value, np.bool_) else _scalar(value)))
    except TypeError:
        raise wrong_type(name, "an integer", value) from None


def unsigned(value: Any, name: str) -> int:
    """A count, size or index."""
    number = value if type(value) is int else integer(value, name)
    if number < 0:
        raise invalid_call(f"{name} is {number}; it must not be negative")
    return number


def dword(value: Any, name: str) -> int:
    """Flags, an enumeration or a colour: the low 32 bits, as C converts them."""
    return (value if type(value) is int else integer(value, name)) & 0xFFFFFFFF


def real(value: Any, name: str) -> float:
    """A number, rounded to single precision."""
    number = _scalar(value)
    if not isinstance(number, numbers.Real):
        raise wrong_type(name, "a number", value)
    try:
        return float(_FLOAT.unpack(_FLOAT.pack(number))[0])
    except (OverflowError, struct.error):
        return -math.inf if number < 0 else math.inf


def state_value(value: Any, name: str) -> int:
    """The bits of a state: a float is bit-cast, as ``*(DWORD*)&f`` does."""
    if type(value) is float and -3e38 < value < 3e38:
        return int.from_bytes(_FLOAT.pack(value), "little")
    if isinstance(_scalar(value), (float, np.floating)):
        return int(_DWORD.unpack(_FLOAT.pack(real(value, name)))[0])
    return dword(value, name)


def bits_to_float(bits: int) -> float:
    """The float whose bits a state holds."""
    return float(_FLOAT.unpack(_DWORD.pack(bits))[0])


def string(value: Any, name: str) -> str:
    """An ``LPCSTR`` or ``LPCWSTR``, up to its NUL. Bytes are UTF-8; those that are not survive as surrogates."""
    if type(value) is not str:
        value = dereference(value)
        if value is None:
            raise invalid_call(f"{name} is None; it must be a string")
        text = getattr(value, "value", None) if isinstance(value, (ctypes.Array, ctypes._SimpleCData)) else value
        if not isinstance(text, (str, bytes, bytearray)):
            raise wrong_type(name, "a string", value)
        value = text if isinstance(text, str) else text.decode("utf-8", "surrogateescape")
    value = str(value.partition("\0")[0])
    if not value.isascii():
        utf8(value, name)  # So that whatever writes the text later can.
    return str(value)


def optional_string(value: Any, name: str) -> str | None:
    return None if type(value) is not str and optional(value) is None else string(value, name)


def utf8(text: str, name: str) -> bytes:
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        raise invalid_call(f"{name} has half a character, {text[error.start]!a}, at position {error.start}") from None


@functools.lru_cache(256)
def _misfit(dtype: np.dtype[Any]) -> str:
    """The name of a type in this one that Direct3D never has: what numpy makes of Python's numbers, or objects."""
    if dtype.fields:
        return next(filter(None, (_misfit(field[0]) for field in dtype.fields.values())), "")
    return dtype.base.name if dtype.base.name in ("float64", "int64", "object") else ""


def _refuse_misfits(array: NDArray[Any] | np.generic, name: str, any_type: bool) -> None:
    misfit = _misfit(array.dtype)
    if array.dtype.hasobject:
        raise wrong_type(name, "an array of numbers", np.empty((), object))
    if any_type or not misfit or (misfit == "int64" and array.nbytes == 8):  # A counter does have 64 bits.
        return
    wanted = "float32" if misfit == "float64" else "uint16, uint32 or int32"
    raise wrong_type(name, f"an array of {wanted}, since its memory is used as it lies", np.dtype(misfit).type())


def _view(value: Any, name: str, expected: str, any_type: bool) -> memoryview:
    kind = type(value)  # ``isinstance`` is slow with ctypes' classes, so the usual buffers go first.
    if not (kind in _PLAIN_BUFFERS or kind is np.ndarray and not _misfit(value.dtype)):
        value = _memory_of(value, name, expected, any_type)
    try:
        return memoryview(value)
    except (TypeError, ValueError):
        raise wrong_type(name, expected, value) from None


def _memory_of(value: Any, name: str, expected: str, any_type: bool) -> Any:
    value = memory_at(value)
    if value is None:
        raise invalid_call(f"{name} is None; it must be {expected}")
    if isinstance(value, NULLABLE):  # The buffer of a pointer is the address, not what lies there.
        if not isinstance(value, ctypes.c_char_p):
            raise wrong_type(name, expected, value)
        value = value._objects if isinstance(value._objects, bytes) else value.value
    elif isinstance(value, (np.ndarray, np.generic)) and _misfit(value.dtype):
        _refuse_misfits(value, name, any_type)
    elif type(value) is ArrayType and value.itemsize == 8 and value.typecode in "dlL":  # Windows' long has 4 bytes.
        _refuse_misfits(np.frombuffer(value, "f8" if value.typecode == "d" else "i8"), name, any_type)
    return value


def _flat(view: memoryview) -> memoryview:
    return view.cast("B") if view.nbytes else memoryview(bytearray())


def _is_of_structures(values: list[Any] | tuple[Any, ...]) -> bool:
    return all(issubclass(kind, ctypes.Structure) for kind in set(map(type, values)))


def readable(value: Any, name: str, any_type: bool = False) -> memoryview:
    """The bytes of any buffer, without a copy unless they lie scattered, or of a list of structures.

    numpy's default types, ``float64`` and ``int64``, would be misread. They are refused, unless ``any_type`` does.
    """
    if isinstance(value, (list, tuple)) and _is_of_structures(value):
        return memoryview(b"".join(value))
    view = _view(value, name, _BUFFER, any_type)
    return _flat(view) if view.c_contiguous else memoryview(view.tobytes())


def writable(value: Any, name: str, any_type: bool = False) -> memoryview:
    """The bytes of a buffer that a call fills. ``any_type`` is as for ``readable``."""
    expected = "a writable, contiguous buffer (bytearray, ctypes or numpy)"
    view = _view(value, name, expected, any_type)
    if view.readonly or not view.c_contiguous:
        raise wrong_type(name, expected, value)
    return _flat(view)


def _first_of(kind: type[ctypes.Structure], array: ctypes.Array[Any]) -> Any:
    """The structure at the start of an array, which is what a pointer into an array gives."""
    if issubclass(array._type_, ctypes.Structure):
        return array[0] if len(array) else array
    is_memory = array._type_ is ctypes.c_ubyte and len(array) >= ctypes.sizeof(kind)
    return kind.from_buffer(array) if is_memory else array


def structure(kind: type[_S], value: Any, name: str) -> _S:
    """A structure, or one made from a tuple or from any object with its fields, such as ``wintypes.RECT``.

    It may be the caller's own: copy it to keep it.
    """
    if type(value) is kind:
        return value
    value = dereference(value)
    if isinstance(value, ctypes.Array):
        value = _first_of(kind, value)
    if isinstance(value, kind):
        return value
    if value is None:
        raise invalid_call(f"{name} is None; it must be a {kind.__name__}")
    if isinstance(value, (tuple, list)):
        if len(value) == len(kind._fields_):
            return _from_fields(kind, value, name)
    elif _has_fields(value, kind):
        return _from_fields(kind, [getattr(value, field[0]) for field in kind._fields_], name)
    raise wrong_type(name, f"a {kind.__name__} or a tuple of its {len(kind._fields_)} fields", value)


def _has_fields(value: Any, kind: type[ctypes.Structure]) -> bool:
    return all(hasattr(value, field[0]) for field in kind._fields_)


def _from_fields(kind: type[_S], values: Any, name: str) -> _S:
    try:
        return kind(*values)
    except (TypeError, ValueError, RuntimeError, OverflowError):
        result = kind()
    for (field, field_type, *_), item in zip(kind._fields_, values, strict=True):
        if issubclass(field_type, ctypes.Structure):
            item = structure(field_type, item, f"{name}.{field}")
        elif issubclass(field_type, ctypes.Array) and isinstance(item, (ctypes.Array, list, np.ndarray)):
            item = tuple(item)
        try:
            setattr(result, field, _scalar(item))
        except (TypeError, ValueError, RuntimeError, OverflowError, IndexError):
            expected = "an integer" if isinstance(getattr(result, field), int) else f"a {field_type.__name__}"
            raise wrong_type(f"{name}.{field}", expected, item) from None
    return result


def structures(kind: type[_S], value: Any, name: str, at_most: int | None = None) -> list[_S]:
    """The start of an array of structures: a sequence of them, a buffer of them, or just one."""
    value = array_at(value)
    if isinstance(value, ctypes.Array) and issubclass(value._type_, ctypes.Structure):
        value = value[:at_most]
    if isinstance(value, (tuple, list)):
        is_one = bool(value) and isinstance(value[0], numbers.Real)
        return [_element(kind, item, name) for item in ([value] if is_one else value[:at_most])]
    if isinstance(value, ctypes.Structure) or _has_fields(value, kind):
        return [_element(kind, value, name)][:at_most]
    data, size = readable(value, name), ctypes.sizeof(kind)
    return [kind.from_buffer_copy(data, offset) for offset in range(0, len(data) - size + 1, size)[:at_most]]


def _element(kind: type[_S], value: Any, name: str) -> _S:
    """An array of another structure with as many fields does too, as after C's ``(D3DRECT*)&rect``."""
    if isinstance(value, ctypes.Structure) and not _has_fields(value, kind):
        value = [getattr(value, field[0]) for field in value._fields_]
    return kind.from_buffer_copy(structure(kind, value, name))


def items(value: Any, name: str, count: int | None = None) -> list[Any]:
    """The first ``count`` objects of an array of them or of pointers to them, or all. ``NULL`` has none."""
    value = array_at(value)
    if value is None:
        value = ()
    if not (isinstance(value, (list, tuple, ctypes.Array)) or isinstance(value, np.ndarray) and value.ndim):
        raise wrong_type(name, "a list or an array", value)
    if count is not None and len(value) < count:
        raise invalid_call(f"{name} holds {len(value)} items; {count} are needed")
    return [dereference(item) for item in value[:count]]


def record(value: Any, expected: str, field: str, name: str) -> Any:
    """A structure that holds Python objects. Any object with its telling ``field`` does."""
    if optional(value) is None:
        raise invalid_call(f"{name} is None; it must be {expected}")
    if not hasattr(value, field):
        raise wrong_type(name, expected, value)
    return value


def records(value: Any, expected: str, field: str, name: str, count: int | None = None) -> list[Any]:
    """The start of an array of such structures, or just one."""
    listed = items([value] if hasattr(value, field) else value, name, count)
    return [record(item, expected, field, f"each of {name}") for item in listed]


def fill(target: Any, source: ctypes.Structure, name: str) -> None:
    """Writes an out structure into the application's own, field by field, whichever way that was declared."""
    target = dereference(target)
    if isinstance(target, ctypes.Array):
        target = _first_of(type(source), target)
    if not _has_fields(target, type(source)):
        raise wrong_type(name, f"a {type(source).__name__}", target)
    for field, *_ in source._fields_:
        setattr(target, field, getattr(source, field))


def store(target: Any, number: int, size: int, name: str) -> None:
    """Writes an out integer of this many bytes: to a ctypes scalar of any size, or to the start of a buffer."""
    scalar = dereference(target)
    if isinstance(scalar, ctypes._SimpleCData) and isinstance(scalar.value, int):
        scalar.value = number
    elif len(view := writable(target, name)) < size:
        raise invalid_call(f"{name} holds {len(view)} bytes; it must have {size}")
    else:
        view[:size] = number.to_bytes(size, "little")


def number_array(value: Any, dtype: str, name: str) -> NDArray[Any]:
    """A flat array. Sequences and typed arrays are converted by value; structures and bytes are read as they lie."""
    value = array_at(value)
    if isinstance(value, (tuple, list)):
        if value and isinstance(value[0], (ctypes.Structure, ctypes._SimpleCData)):
            if isinstance(value[0], ctypes.Structure) and len({*map(type, value)}) == 1:
                return number_array(b"".join(value), dtype, name)
            return np.concatenate([number_array(item, dtype, name) for item in value])
    elif not (isinstance(value, np.ndarray) and value.dtype.names is None and value.itemsize > 1):
        view = _view(value, name, "numbers or a buffer of them", any_type=True)
        code = view.format.lstrip("<@=")
        if code not in ("d", "f", "i", "l", "q", "Q") and (code, view.itemsize) != ("L", 8):
            data = readable(view, name)
            return np.frombuffer(data, dtype, len(data) // np.dtype(dtype).itemsize)
    try:
        array = np.asarray(value)
    except (TypeError, ValueError):
        array = np.empty(0, object)
    if array.dtype.kind not in "biuf":
        raise wrong_type(name, "numbers or a buffer of them", value)
    with np.errstate(all="ignore"):
        return array.astype(dtype, copy=False).ravel()


def number_bytes(value: Any, dtype: str, name: str) -> bytes:
    """``number_array`` as bytes, with short cuts for what applications pass for every object."""
    if isinstance(value, ctypes.Structure):
        return bytes(value)
    if type(value) is np.ndarray and value.dtype == dtype:
        return value.tobytes()
    if type(value) in (tuple, list) and dtype == "f4" and 0 < len(value) <= 16 and type(value[0]) in (float, int):
        try:
            return struct.pack(f"<{len(value)}f", *value)
        except (struct.error, OverflowError, TypeError):
            pass
    return number_array(value, dtype, name).tobytes()


def matrix_bytes(value: Any, name: str) -> bytes:
    """The 64 bytes of a ``D3DMATRIX``, or of any 4x4 or 16 numbers."""
    if type(value) is ByRef and isinstance(one := dereference(value), ctypes.Structure) and ctypes.sizeof(one) == 64:
        return bytes(one)
    data = number_bytes(value, "f4", name)
    if len(data) != 64:
        if len(data) > 64 and is_c_pointer(value):  # It points into an array of them.
            return data[:64]
        raise invalid_call(f"{name} holds {len(data) // 4} numbers; a matrix has 16")
    return data


def leading_bytes(value: Any, size: int, name: str) -> bytes:
    """A copy of a buffer's first ``size`` bytes, or of all if it has fewer."""
    # Copying a small buffer whole is much quicker than making a view of it.
    if type(value) is np.ndarray:
        if value.nbytes <= size + 1024 and not _misfit(value.dtype):
            return value.tobytes()[:size]
    elif type(value) is bytes or type(value) is bytearray:
        return bytes(value[:size])
    elif isinstance(value, ctypes.Array) and ctypes.sizeof(value) <= size + 1024:
        return bytes(value)[:size]
    return readable(value, name)[:size].tobytes()
