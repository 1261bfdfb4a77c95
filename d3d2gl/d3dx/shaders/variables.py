"""The variables of a compiled shader, from the CTAB comment that the HLSL compiler leaves in it."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from d3d2gl.api import table_layout
from d3d2gl.api.errors import failure
from d3d2gl.api.names import D3DError
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.names import *

MAX_NAME_LENGTH = 1024
MAX_STRUCT_DEPTH = 32
MAX_MEMBERS = 1 << 16


@dataclass(frozen=True, eq=False)
class Type:
    kind: int
    """A ``D3DXPC_*``."""
    base: int
    """A ``D3DXPT_*``."""
    rows: int
    columns: int
    elements: int
    members: tuple[tuple[str, "Type"], ...]

    @cached_property
    def element(self) -> "Type":
        return replace(self, elements=1)

    @property
    def is_sampler(self) -> bool:
        return D3DXPT_SAMPLER <= self.base <= D3DXPT_SAMPLERCUBE

    @cached_property
    def register_counts(self) -> tuple[int, ...]:
        """How many registers it takes in each ``D3DXRS_*``."""
        if self.members:
            counts = [sum(each) for each in zip(*(member.register_counts for _, member in self.members), strict=True)]
        elif self.kind in (D3DXPC_OBJECT, D3DXPC_STRUCT):
            counts = [0, 0, 0, self.is_sampler]
        else:
            vectors = self.columns if self.kind == D3DXPC_MATRIX_COLUMNS else self.rows
            counts = [self.rows * self.columns, vectors, vectors, 0]
        return tuple(count * self.elements for count in counts)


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
        for name, kind in self.type.members:
            yield self._part(name, kind, offset)
            offset += kind.register_counts[self.register_set]

    def leaves(self) -> Iterator["Variable"]:
        """The scalars, vectors and matrices within, as far as they have registers."""
        if not self.register_count or not self.type.register_counts[self.register_set]:
            return
        if self.type.elements > 1:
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
        size = 4 * kind.rows * kind.columns * kind.elements
        return D3DXCONSTANT_DESC(
            self.name, self.register_set, self.first_register, self.register_count, kind.kind, kind.base,
            kind.rows, kind.columns, kind.elements, len(kind.members), size, self.default,
        )  # fmt: skip

    def _part(self, name: str, kind: Type, offset: int) -> "Variable":
        count = max(0, min(kind.register_counts[self.register_set], self.register_count - offset))
        size = 4 * self.register_width
        default = self.default and self.default[size * offset : size * (offset + count)]
        return Variable(name, kind, self.register_set, self.first_register + offset, count, default or None)


class Table(NamedTuple):
    creator: str
    version: int
    variables: list[Variable]


def read_table(data: bytes) -> Table:
    """Raises ``D3DError`` if the table is damaged."""
    return _Reader(data).table()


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
        size, creator, version, count, first, _flags, _target = self._unpack(table_layout.HEADER, 0)
        if size != table_layout.HEADER.size:
            raise _damaged(f"its header states a size of {size} bytes, not {table_layout.HEADER.size}")
        variables = [self._variable(first + index * table_layout.CONSTANT.size) for index in range(count)]
        return Table(self._string(creator), version, variables)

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
            members.append((self._string(name), member))
            height = max(height, member_height + 1)
        return Type(kind, base, rows, columns, max(elements, 1), tuple(members)), height
