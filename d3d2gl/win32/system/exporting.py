"""Makes a DLL's function of a Python one, whose annotations say how each argument is read."""

import ctypes
import functools
import inspect
import sys
from collections.abc import Callable, Sequence
from ctypes import c_size_t, c_ssize_t
from typing import Annotated, Any, TypeVar

from d3d2gl.api.errors import D3DError
from d3d2gl.win32 import errors
from d3d2gl.win32.callers import STDCALL
from d3d2gl.win32.memory import BYTES, LOWEST_ADDRESS, as_word, write_bytes

_F = TypeVar("_F", bound=Callable[..., Any])
#: Where each field of a structure starts, and its size.
Layout = Sequence[tuple[int, int]]


class Failed(Exception):
    """Makes the function return zero, with this code for ``GetLastError``."""


def signed(number: int) -> int:
    return (number + 0x80000000) % 0x100000000 - 0x80000000


def _address(value: Any, form: str = "") -> int:
    if (address := as_word(value)) < LOWEST_ADDRESS:
        raise ValueError("a pointer is NULL" if not address else f"a pointer is {address:#x}, which is no address")
    return address


def read_text(value: Any, form: str) -> str | int:
    """A string, or the number that stands in its place: an atom, a resource's id, or zero for ``NULL``."""
    if isinstance(value, ctypes.c_wchar_p if form == "A" else ctypes.c_char_p):
        form = "W" if form == "A" else "A"
    if not isinstance(value, (str, bytes)):
        if (address := as_word(value)) < LOWEST_ADDRESS:
            return address
        value = ctypes.wstring_at(address) if form == "W" else ctypes.string_at(address)
    if isinstance(value, bytes):
        value = value.decode("utf-16-le" if form == "W" else "cp1252", "replace")
    return str(value.partition("\0")[0])


def text_buffer(text: str, form: str) -> Any:
    if form == "W":
        return ctypes.create_unicode_buffer(text)
    return ctypes.create_string_buffer(text.encode("cp1252", "replace"))


def write_text(text: str, address: int, capacity: int, form: str) -> int:
    """Returns the number of characters that fit in front of the NUL."""
    text = text[: max(capacity - 1, 0)]
    if capacity > 0:
        write_bytes(address, bytes(text_buffer(text, form)))
    return len(text)


@functools.cache
def layout_of(structure: Any) -> Layout:
    return [(getattr(structure, name).offset, ctypes.sizeof(ctype)) for name, ctype, *_ in structure._fields_]


def c_struct(*ctypes_: Any) -> Any:
    return type("CStruct", (ctypes.Structure,), {"_fields_": [(f"f{at}", each) for at, each in enumerate(ctypes_)]})


class Fields:
    """A structure with handles in it. Applications for 32 bits declare those as ints, so their layout counts."""

    def __init__(self, pointer: Any, form: str) -> None:
        #: Holding it keeps alive the strings and functions in the structure.
        self.pointer, self._address = pointer, _address(pointer)
        pointee = pointer.contents if isinstance(pointer, ctypes._Pointer) else getattr(pointer, "_obj", pointer)
        is_whole = isinstance(pointee, ctypes.Structure) and ctypes.addressof(pointee) == self._address
        declared: Any = type(pointee)
        self._own = layout_of(declared) if is_whole else ()

    def _places(self, standard: Any) -> list[tuple[int, int]]:
        layout = self._own if len(self._own) >= len(layout_of(standard)) else layout_of(standard)
        return [(self._address + offset, size) for offset, size in layout[: len(layout_of(standard))]]

    def read(self, standard: Any) -> list[int]:
        return [
            int.from_bytes(BYTES[at : at + size], sys.byteorder, signed=True) for at, size in self._places(standard)
        ]

    def write(self, standard: Any, *values: int | bytes) -> None:
        for (at, size), value in zip(self._places(standard), values, strict=True):
            write_bytes(at, value[:size] if isinstance(value, bytes) else (value % 256**size).to_bytes(size, "little"))


def pointer_to(ctype: Any, optional: bool = False) -> Callable[[Any, str], Any]:
    return lambda value, form: None if optional and not as_word(value) else ctype.from_address(_address(value))


Int = Annotated[int, lambda value, form: signed(as_word(value))]
#: Also a handle, of which Windows reads 32 bits.
Dword = Annotated[int, lambda value, form: as_word(value) & 0xFFFFFFFF]
#: As wide as a pointer.
Word = Annotated[int, lambda value, form: as_word(value)]
Address = Annotated[int, _address]
Text = Annotated[str, lambda value, form: text if isinstance(text := read_text(value, form), str) else ""]
TextOrNumber = Annotated[str | int, read_text]
Struct = Annotated[Fields, Fields]
#: What the function does not look at.
Unread = Annotated[object, lambda value, form: value]


class Export:
    def __init__(self, name: str, function: Callable[..., Any], form: str) -> None:
        parameters = inspect.signature(function).parameters
        self._name, self._form = name, form
        self._function = functools.partial(function, form=form) if "form" in parameters else function
        self._readers = [
            each.annotation.__metadata__[0] for each in parameters.values() if each.kind is each.POSITIONAL_OR_KEYWORD
        ]

    def __call__(self, *values: Any) -> int:
        if len(values) < len(self._readers):
            raise TypeError(f"{self._name} takes {len(self._readers)} arguments, but {len(values)} were given")
        try:
            return int(self._function(*self._read(values)) or 0)
        except Failed as failure:
            return errors.fail(*failure.args)
        except D3DError as error:
            raise OSError(error.message) from None

    def _read(self, values: tuple[Any, ...]) -> list[Any]:
        try:
            return [read(value, self._form) for read, value in zip(self._readers, values, strict=False)]
        except ValueError as error:
            raise OSError(f"{self._name}: {error}") from None

    @functools.cache  # noqa: B019  Exports live as long as the process.
    def entry(self) -> Any:
        return STDCALL(c_ssize_t, *[c_size_t] * len(self._readers))(self)


#: By the library and the function.
exports: dict[tuple[str, str], Export] = {}


def add(library: str, name: str, function: Callable[..., Any], forms: str = "") -> None:
    for form in forms or [""]:
        exports[library, name + form] = Export(name + form, function, form)


def export(library: str, forms: str = "", *other_names: str) -> Callable[[_F], _F]:
    """``forms`` is "AW" for a function that has both. It is told which was called if it has a keyword ``form``."""

    def decorate(function: _F) -> _F:
        for name in (function.__name__, *other_names):
            add(library, name, function, forms)
        return function

    return decorate
