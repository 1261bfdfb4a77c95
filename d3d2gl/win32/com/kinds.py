"""The kinds of parameter in ``signatures.txt``: how each gets from C to Python and back."""

import ctypes
import functools
import itertools
import struct
import sys
from collections.abc import Callable
from ctypes import c_char_p, c_float, c_int32, c_size_t, c_uint32, c_void_p, c_wchar, c_wchar_p, sizeof
from typing import Any

import numpy as np

import d3d2gl
from d3d2gl import d3dx
from d3d2gl.api.arguments import utf8
from d3d2gl.win32 import handles
from d3d2gl.win32.com import callbacks, objects
from d3d2gl.win32.com.objects import Owner
from d3d2gl.win32.com.structs import C_STRUCTS
from d3d2gl.win32.memory import (
    BYTES,
    POINTER_SIZE,
    VIEW,
    address_of_view,
    read_pointers,
    write_address_of,
    write_bytes,
    write_pointer,
)


class Kind:
    """A subclass has the methods that the table's uses of it need."""

    #: As a value in C.
    ctype: Any = c_size_t
    size = POINTER_SIZE
    #: From a value, and to a result. None where ctypes has done all.
    take: Callable[[Any], Any] | None = None
    give: Callable[[Any, Owner], Any] | None = None
    #: From an address, for ``in`` and for ``fill``.
    read: Callable[[int], Any]
    share: Callable[[int], Any]
    #: Takes the place of ``write`` where no owner is needed, which is quicker.
    store: Callable[[int, Any], None] | None = None
    #: What ``share`` gives is a copy, which must be written back.
    is_copied = False
    #: A value comes with a reference, which is released if the application does not take it.
    is_counted = False

    def read_array(self, address: int, count: int) -> Any:
        return BYTES[address : address + count * self.size]

    def share_array(self, address: int, count: int) -> Any:
        return VIEW[address : address + count * self.size]

    def pack(self, value: Any, owner: Owner) -> bytes:
        return bytes(value)

    def pack_array(self, values: Any, owner: Owner) -> bytes:
        return b"".join([self.pack(each, owner) for each in values])

    def write(self, address: int, value: Any, owner: Owner) -> None:
        VIEW[address : address + self.size] = self.pack(value, owner)

    def write_array(self, address: int, values: Any, owner: Owner) -> None:
        write_bytes(address, self.pack_array(values, owner))


class Number(Kind):
    def __init__(self, ctype: Any) -> None:
        self.ctype, self.size, self.share = ctype, sizeof(ctype), ctype.from_address
        self.store = functools.partial(struct.Struct(ctype._type_).pack_into, VIEW)

    def read(self, address: int) -> Any:
        return self.share(address).value

    def pack_array(self, values: Any, owner: Owner) -> bytes:
        return np.asarray(values).astype(self.ctype).tobytes()


class Structure(Kind):
    """One that is the same in Python as in C."""

    def __init__(self, ctype: Any) -> None:
        self.ctype, self.size = ctype, sizeof(ctype)
        self.read = self.share = ctype.from_address
        self.store = self._store

    def _store(self, address: int, value: Any) -> None:
        VIEW[address : address + self.size] = b"".join((value,))  # Quicker than `bytes`

    def pack_array(self, values: Any, owner: Owner) -> bytes:
        return values.tobytes() if isinstance(values, np.ndarray) else b"".join(values)


class WithWindow(Structure):
    """In Python its ``HWND`` is a ``Window``."""

    is_copied = True

    def __init__(self, ctype: Any, field: str) -> None:
        super().__init__(ctype)
        self._field, self.share, self.store = field, self._copy, None

    def _copy(self, address: int) -> Any:
        copy = self.ctype.from_buffer_copy(BYTES[address : address + self.size])
        setattr(copy, self._field, handles.window_for(getattr(copy, self._field) or 0))
        return copy

    def write(self, address: int, value: Any, owner: Owner) -> None:
        window = getattr(value, self._field)
        self._store(address, value)
        setattr(self.ctype.from_address(address), self._field, handles.handle_of(window))


class Locked(Kind):
    """``D3DLOCKED_RECT`` and ``D3DLOCKED_BOX``: pitches, then a pointer."""

    def __init__(self, layout: str) -> None:
        self._pack_into = struct.Struct(layout).pack_into

    def write(self, address: int, value: Any, owner: Owner) -> None:
        self._pack_into(VIEW, address, *value[:-1], address_of_view(value.pBits))


class Record(Kind):
    """A structure of ``structs.py``, which is copied field by field. The owner keeps what its pointers point to."""

    def __init__(self, ctype: Any) -> None:
        self.ctype, self.size, self.read = ctype, sizeof(ctype), ctype.from_address

    def read_array(self, address: int, count: int) -> Any:
        return [self.read(address + index * self.size) for index in range(count)]

    def pack(self, value: Any, owner: Owner) -> bytes:
        packed = self.ctype()
        for name, ctype in self.ctype._fields_:
            if (field := getattr(value, name)) is not None:
                setattr(packed, name, _field_in_c(ctype, field, owner))
        return bytes(packed)


def _field_in_c(ctype: Any, value: Any, owner: Owner) -> Any:
    if ctype in (c_char_p, c_void_p):
        return owner.keep(utf8(value, "a name") if isinstance(value, str) else bytes(value))
    if issubclass(ctype, ctypes._Pointer):
        target = kind_named("uint" if ctype._type_ is c_uint32 else ctype._type_.__name__)
        return ctypes.cast(owner.keep(target.pack_array(value, owner)), ctype)
    if issubclass(ctype, ctypes.Array) and ctype._type_ is ctypes.c_char:
        return utf8(value, "a name")[: sizeof(ctype) - 1]
    if ctype is ctypes.c_ubyte:
        return min(value, 0xFF)
    return chr(value) if ctype is c_wchar else value


class FontDescription(Record):
    def __init__(self, ctype: Any) -> None:
        super().__init__(ctype)
        self.read = self._in_python

    def _in_python(self, address: int) -> Any:
        given = self.ctype.from_address(address)
        return d3dx.D3DXFONT_DESC(**{name: getattr(given, name) for name, _ in given._fields_})


class EffectInstance(Record):
    def read_array(self, address: int, count: int) -> Any:
        return [
            d3dx.D3DXEFFECTINSTANCE(each.pEffectFilename, list(map(self._default, each.pDefaults[: each.NumDefaults])))
            for each in super().read_array(address, count)
        ]

    def _default(self, given: Any) -> Any:
        return d3dx.D3DXEFFECTDEFAULT(given.pParamName, given.Type, ctypes.string_at(given.pValue, given.NumBytes))


class Pointer(Kind):
    """Whatever is an address or a handle in C."""

    def __init__(
        self,
        take: Callable[[Any], Any] | None = None,
        give: Callable[[Any, Owner], Any] | None = None,
        ctype: Any = c_size_t,
        *,
        is_counted: bool = False,
    ) -> None:
        self.take, self.give, self.ctype, self.is_counted = take, give, ctype, is_counted
        self.share = c_size_t.from_address

    def read_array(self, address: int, count: int) -> Any:
        assert self.take
        return list(map(self.take, read_pointers(address, count)))

    def pack(self, value: Any, owner: Owner) -> bytes:
        assert self.give
        return struct.pack("P", self.give(value, owner))

    def write(self, address: int, value: Any, owner: Owner) -> None:
        write_pointer(address, self.give(value, owner))  # type: ignore[misc]


class Memory(Pointer):
    """A view in Python, and its address in C."""

    def __init__(self) -> None:
        super().__init__(give=lambda view, owner: owner.keep(bytes(view)) if view.readonly else address_of_view(view))
        self.store = write_address_of


class MatrixPointer(Pointer):
    def __init__(self) -> None:
        super().__init__(
            lambda address: d3dx.D3DXMATRIX.from_address(address) if address else None,
            lambda matrix, owner: 0 if matrix is None else ctypes.addressof(matrix),
        )

    def write_array(self, address: int, values: Any, owner: Owner) -> None:
        """The array is the application's, and says where each matrix goes."""
        for pointer, matrix in zip(read_pointers(address, len(values)), values, strict=True):
            if pointer:
                write_bytes(pointer, bytes(matrix))


class Terminated(Kind):
    """An array that says itself where it ends."""

    def __init__(self, read: Callable[[int], Any]) -> None:
        self.read = read


def _give_interface(interface: Any, owner: Owner) -> int:
    return objects.hand_over(interface)


def _give_text(text: str | None, owner: Owner) -> int:
    return 0 if text is None else owner.keep(utf8(text, "the text"))


def _buffer_of(element: Kind) -> Kind:
    """An ``ID3DXBuffer`` of structures or pointers, which is a list in Python."""

    def give(values: Any, owner: Owner) -> int:
        if values is None:
            return 0
        buffer = d3dx.ID3DXBuffer()
        address = objects.hand_over(buffer)
        buffer += element.pack_array(values, objects.owner_of(buffer))
        return address

    return Pointer(give=give, is_counted=True)


_END_TOKEN, _COMMENT, _DEFINITIONS = 0xFFFF, 0xFFFE, (48, 81)
#: The upper half of the first token of a vertex, a pixel and a texture shader.
_SHADER_TYPES = 0xFFFE, 0xFFFF, 0x5458
_MOST_TOKENS = _LONGEST_TEXT = 1 << 24


def read_bytecode(address: int) -> bytes:
    """Only a comment or a constant's definition can hold what looks like the end."""
    tokens, index = VIEW[address : address + 4 * _MOST_TOKENS].cast("I"), 1
    while tokens[0] >> 16 in _SHADER_TYPES and index < _MOST_TOKENS and (token := tokens[index]) != _END_TOKEN:
        opcode = -1 if token >> 31 else token & 0xFFFF
        index += 1 + (token >> 16 if opcode == _COMMENT else 5 if opcode in _DEFINITIONS else 0)
    return bytes(tokens[: index + 1])


def _read_declaration(address: int) -> list[Any]:
    kind, elements = d3d2gl.D3DVERTEXELEMENT9, []
    for index in range(d3d2gl.MAXD3DDECLLENGTH + 1):
        elements.append(kind.from_address(address + index * sizeof(kind)))
        if elements[-1].Stream == 0xFF:
            break
    return elements


def _read_macros(address: int) -> list[tuple[bytes, bytes | None]]:
    kind = C_STRUCTS["D3DXMACRO"]
    macros = map(kind.from_address, itertools.count(address, sizeof(kind)))
    return [(each.Name, each.Definition) for each in itertools.takewhile(lambda each: each.Name, macros)]


class CountedText(Kind):
    """It needs no NUL if it has a count. It may be ``c_wchar``s, or the UTF-16 that those are on Windows."""

    def read_array(self, address: int, count: int) -> str:
        # Two letters of UTF-16 read as a number that is no character.
        is_utf16 = sizeof(c_wchar) == 2 or c_uint32.from_address(address).value > sys.maxunicode
        size, code, encoding = (2, "H", "utf-16") if is_utf16 else (4, "I", "utf-32")
        view: Any = VIEW[address : address + size * (count if count > 0 else _LONGEST_TEXT)]
        units = view.cast(code)
        length = next((at for at, unit in enumerate(units) if not unit), len(units))
        return bytes(units[:length]).decode(encoding + "-le", "replace")


class Halves(Kind):
    size = 2

    def read_array(self, address: int, count: int) -> Any:
        return np.frombuffer(super().read_array(address, count), np.float16)

    def pack_array(self, values: Any, owner: Owner) -> bytes:
        return bytes(values.tobytes())


_UINT = Number(c_uint32)
INTERFACE = Pointer(lambda address: objects.objects[address] if address else None, _give_interface, is_counted=True)
_KINDS: dict[str, Kind] = {
    "byte": Number(ctypes.c_ubyte),
    "int": Number(c_int32),
    "uint": _UINT,
    "float": Number(c_float),
    "pointer": Pointer(give=lambda address, owner: address or 0),
    # What only helps a driver, or what a call refuses anyway
    "hint": Pointer(lambda address: None),
    "memory": Memory(),
    "ansi_text": Pointer(give=_give_text, ctype=c_char_p),
    "wide_text": Pointer(ctype=c_wchar_p),
    # The `ID3DXBuffer` that gets a compiler's errors when the call fails
    "messages": INTERFACE,
    "bytecode": Terminated(read_bytecode),
    "declaration": Terminated(_read_declaration),
    "macros": Terminated(_read_macros),
    "uint*": Pointer(give=lambda values, owner: owner.keep(_UINT.pack_array(values, owner))),
    "HWND": Pointer(handles.window_for),
    "HDC": Pointer(handles.device_context_for),
    "D3DXHANDLE": Pointer(
        objects.handles.__getitem__, lambda target, owner: 0 if target is None else owner.handle_for(target), c_char_p
    ),
    "D3DXMATRIX*": MatrixPointer(),
    "WCHAR": CountedText(),
    "D3DXFLOAT16": Halves(),
    "D3DLOCKED_RECT": Locked("iP"),
    "D3DLOCKED_BOX": Locked("iiP"),
    "D3DPRESENT_PARAMETERS": WithWindow(d3d2gl.D3DPRESENT_PARAMETERS, "hDeviceWindow"),
    "D3DDEVICE_CREATION_PARAMETERS": WithWindow(d3d2gl.D3DDEVICE_CREATION_PARAMETERS, "hFocusWindow"),
    "D3DXFONT_DESCA": FontDescription(C_STRUCTS["D3DXFONT_DESCA"]),
    "D3DXFONT_DESCW": FontDescription(C_STRUCTS["D3DXFONT_DESCW"]),
    "D3DXEFFECTINSTANCE": EffectInstance(C_STRUCTS["D3DXEFFECTINSTANCE"]),
    "LPD3DXFILL": Pointer(lambda address: callbacks.fill_function(address) if address else None),
    "IStream": Pointer(lambda address: callbacks.Stream(address) if address else None),
    "ID3DXInclude": Pointer(lambda address: callbacks.Include(address) if address else None),
    "ID3DXEffectStateManager": Pointer(
        lambda address: callbacks.StateManager(address) if address else None,
        lambda manager, owner: manager.address if manager else 0,
    ),
}


@functools.cache
def kind_named(name: str, form: str = "") -> Kind:
    """``form`` is "A" or "W" in a call that has both."""
    if name == "text":
        return _KINDS["wide_text" if form == "W" else "ansi_text"]
    name = name + form if name + form in C_STRUCTS else name
    if name in _KINDS:
        return _KINDS[name]
    if name in C_STRUCTS:
        return Record(C_STRUCTS[name])
    if name.startswith("ID3DXBuffer<"):
        return _buffer_of(kind_named(name.partition("<")[2][:-1]))
    if name.startswith(("IUnknown", "IDirect3D", "ID3DX")):
        return INTERFACE
    return Structure(getattr(d3dx, name, None) or getattr(d3d2gl, name))
