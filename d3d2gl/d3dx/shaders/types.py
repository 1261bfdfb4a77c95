"""The type of an effect's parameter, or of a shader's constant."""

import struct
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from d3d2gl.api.table_layout import *

MAX_STRUCT_DEPTH = 32

NUMBERS = (D3DXPT_BOOL, D3DXPT_INT, D3DXPT_FLOAT)
TEXTURES = range(D3DXPT_TEXTURE, D3DXPT_TEXTURECUBE + 1)
SAMPLERS = range(D3DXPT_SAMPLER, D3DXPT_SAMPLERCUBE + 1)
SHADERS = (D3DXPT_PIXELSHADER, D3DXPT_VERTEXSHADER)

BASE_NAMES = """void bool int float string texture texture1D texture2D texture3D textureCUBE sampler sampler1D
    sampler2D sampler3D samplerCUBE pixelshader vertexshader pixelfragment vertexfragment""".split()


class Member(NamedTuple):
    name: str
    semantic: str | None
    type: "Type"


class Type:
    """A value lies packed, row after row, in four bytes for each number or object."""

    def __init__(
        self, kind: int, base: int, rows: int = 0, columns: int = 0, elements: int = 0, members: tuple[Member, ...] = ()
    ) -> None:
        self.kind = kind  # A D3DXPC_*
        self.base = base  # A D3DXPT_*
        self.rows, self.columns, self.members = rows, columns, members
        self.elements = elements  # 0 unless it is an array
        self.is_numeric = kind < D3DXPC_OBJECT
        self.is_matrix = kind in (D3DXPC_MATRIX_ROWS, D3DXPC_MATRIX_COLUMNS)
        each = sum(member.type.size for member in members) if kind == D3DXPC_STRUCT else 4 * (rows * columns or 1)
        self.size: int = each * (elements or 1)

    def __str__(self) -> str:
        name = BASE_NAMES[self.base] if self.kind != D3DXPC_STRUCT and self.base < len(BASE_NAMES) else "struct"
        shape = f"{self.rows}x{self.columns}" if self.is_matrix else self.columns if self.kind == D3DXPC_VECTOR else ""
        return f"{name}{shape}[{self.elements}]" if self.elements else f"{name}{shape}"

    @property
    def holds_only_numbers(self) -> bool:
        return self.is_numeric or (self.kind == D3DXPC_STRUCT and all(m.type.holds_only_numbers for m in self.members))

    @cached_property
    def element(self) -> "Type":
        return Type(self.kind, self.base, self.rows, self.columns, 0, self.members) if self.elements else self

    def leaves(self, offset: int = 0) -> Iterator[tuple[int, "Type"]]:
        """Each object, and each number or array of numbers, with its offset."""
        if self.is_numeric or (self.kind == D3DXPC_OBJECT and not self.elements):
            yield offset, self
        elif self.elements:
            for index in range(self.elements):
                yield from self.element.leaves(offset + index * self.element.size)
        else:
            for member in self.members:
                yield from member.type.leaves(offset)
                offset += member.type.size

    @cached_property
    def layout(self) -> struct.Struct:
        """Unpacks the numbers, and passes over the objects."""
        codes = {D3DXPT_FLOAT: "f", D3DXPT_INT: "i", D3DXPT_BOOL: "i"}
        fields = (f"{leaf.size // 4}{codes[leaf.base]}" if leaf.is_numeric else "4x" for _, leaf in self.leaves())
        return struct.Struct("<" + "".join(fields))

    @cached_property
    def register_counts(self) -> tuple[int, ...]:
        """How many registers it takes in each ``D3DXRS_*``."""
        if self.members:
            counts = [sum(each) for each in zip(*(member.type.register_counts for member in self.members), strict=True)]
        elif self.is_numeric:
            vectors = self.columns if self.kind == D3DXPC_MATRIX_COLUMNS else self.rows
            counts = [self.rows * self.columns, vectors, vectors, 0]
        else:
            counts = [0, 0, 0, self.base in SAMPLERS]
        return tuple(count * (self.elements or 1) for count in counts)
