"""The variables of a compiled shader, from the CTAB comment that the HLSL compiler leaves in it."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from d3d2gl.api import table_layout
from d3d2gl.api.errors import failure
from d3d2gl.api.names import D3DError
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import MAX_STRUCT_DEPTH, Member, Type

MAX_NAME_LENGTH = 1024
MAX_MEMBERS = 1 << 16


@dataclass(frozen=True, eq=False)
class Variable:
    """A variable, or a part of one, in one register set. The compiler drops trailing registers that are not read."""

    name: str
    type: Type
    register_set: int
    first_register: int
    register_count: int
    default: bytes | None
    """Laid out as the registers are."""

    @property
    def register_width(self) -> int:
        return _register_width(self.register_set)

    def element(self, index: int) -> "Variable":
        kind = self.type.element
        return self._part(self.name, kind, index * kind.register_counts[self.register_set])

    def members(self) -> Iterator["Variable"]:
        """Those of the first element, if this is an array."""
        offset = 0
        for name, _, kind in self.type.members:
            yield self._part(name, kind, offset)
            offset += kind.register_counts[self.register_set]

    def leaves(self) -> Iterator["Variable"]:
        """The scalars, vectors and matrices within, as far as they have registers."""
        if not self.register_count or not self.type.register_counts[self.register_set]:
            return
        if self.type.elements:
            each = self.type.element.register_counts[self.register_set]
            for index in range(min(self.type.elements, -(-self.register_count // each))):
                yield from self.element(index).leaves()
        elif self.type.members:
            for member in self.members():
                yield from member.leaves()
        else:
            yield self

    def describe(self) -> D3DXCONSTANT_DESC:
        kind = self.type
        elements = kind.elements or 1
        return D3DXCONSTANT_DESC(
            self.name, self.register_set, self.first_register, self.register_count, kind.kind, kind.base,
            kind.rows, kind.columns, elements, len(kind.members), 4 * kind.rows * kind.columns * elements,
            self.default,
        )  # fmt: skip

    def _part(self, name: str, kind: Type, offset: int) -> "Variable":
        count = max(0, min(kind.register_counts[self.register_set], self.register_count - offset))
        size = 4 * self.register_width
        default = self.default and self.default[size * offset : size * (offset + count)]
        return Variable(name, kind, self.register_set, self.first_register + offset, count, default or None)


class Table(NamedTuple):
    creator: str
    version: int
    target: str
    """The profile that was asked for."""
    variables: list[Variable]


def read_table(data: bytes) -> Table:
    """Raises ``D3DError`` if the table is damaged."""
    return _Reader(data).table()


def with_all_defaults(data: bytes) -> bytes:
    """The table, with zeros as the default of each constant that has none."""
    table, size = bytearray(data), 0
    first = table_layout.HEADER.unpack_from(data)[4]
    for index, variable in enumerate(read_table(data).variables):
        if variable.default is None and variable.register_set != D3DXRS_SAMPLER:
            size = max(size, 4 * variable.register_width * variable.type.register_counts[variable.register_set])
            struct.pack_into("<I", table, first + (index + 1) * table_layout.CONSTANT.size - 4, len(data))
    return bytes(table) + bytes(size and size + 4)  # D3DX refuses a default that ends where the table does.


def _register_width(register_set: int) -> int:
    return 1 if register_set == D3DXRS_BOOL else 4


def _damaged(cause: str) -> D3DError:
    return failure(D3DXERR_INVALIDDATA, f"the constant table is damaged: {cause}")


class _Reader:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self._types: dict[int, tuple[Type, int]] = {}
        self._member_count = 0

    def table(self) -> Table:
        size, creator, version, count, first, _flags, target = self._unpack(table_layout.HEADER, 0)
        if size != table_layout.HEADER.size:
            raise _damaged(f"its header states a size of {size} bytes, not {table_layout.HEADER.size}")
        variables = [self._variable(first + index * table_layout.CONSTANT.size) for index in range(count)]
        return Table(self._string(creator), version, self._string(target), variables)

    def _bytes(self, offset: int, size: int) -> bytes:
        if offset + size > len(self._data):
            raise _damaged(f"it refers to {size} bytes at offset {offset}, but is {len(self._data)} bytes long")
        return self._data[offset : offset + size]

    def _unpack(self, layout: struct.Struct, offset: int) -> tuple[Any, ...]:
        return layout.unpack(self._bytes(offset, layout.size))

    def _string(self, offset: int) -> str:
        text, terminator, _ = self._data[offset : offset + MAX_NAME_LENGTH].partition(b"\0")
        if not terminator:
            raise _damaged(f"the name at offset {offset} has no end")
        return text.decode(errors="replace")

    def _variable(self, offset: int) -> Variable:
        name, register_set, first, count, kind, default = self._unpack(table_layout.CONSTANT, offset)
        if register_set > D3DXRS_SAMPLER:
            raise _damaged(f"{register_set} is not a D3DXREGISTER_SET")
        variable = Variable(self._string(name), self._type(kind, 0)[0], register_set, first, count, None)
        # For an int in integer registers, compilers state one register for each component.
        count = min(count, variable.type.register_counts[register_set])
        value = self._bytes(default, 4 * variable.register_width * count) if default else None
        return replace(variable, register_count=count, default=value)

    def _type(self, offset: int, depth: int) -> tuple[Type, int]:
        """The type, and how many levels of structures it has."""
        if offset not in self._types and depth <= MAX_STRUCT_DEPTH:
            self._types[offset] = self._new_type(offset, depth)
        if offset not in self._types or depth + self._types[offset][1] > MAX_STRUCT_DEPTH:
            raise _damaged(f"structures are nested more than {MAX_STRUCT_DEPTH} deep")
        return self._types[offset]

    def _new_type(self, offset: int, depth: int) -> tuple[Type, int]:
        kind, base, rows, columns, elements, member_count, first = self._unpack(table_layout.TYPE, offset)
        if kind > D3DXPC_STRUCT or (kind < D3DXPC_OBJECT and not (1 <= rows <= 4 and 1 <= columns <= 4)):
            raise _damaged(f"a type has class {kind}, {rows} rows and {columns} columns")
        members, height = [], 0
        for index in range(member_count if kind == D3DXPC_STRUCT else 0):
            self._member_count += 1
            if self._member_count > MAX_MEMBERS:
                raise _damaged(f"its structures have more than {MAX_MEMBERS} members")
            name, member_offset = self._unpack(table_layout.MEMBER, first + index * table_layout.MEMBER.size)
            member, member_height = self._type(member_offset, depth + 1)
            members.append(Member(self._string(name), None, member))
            height = max(height, member_height + 1)
        # A table does not tell an array of one element from that element.
        return Type(kind, base, rows, columns, elements if elements > 1 else 0, tuple(members)), height
