"""What an effect file says, whether it came as source or as a binary. It never changes, so clones share it."""

import struct
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from d3d2gl.api.errors import D3DError
from d3d2gl.d3dx.shaders.names import *

if TYPE_CHECKING:
    from d3d2gl.d3dx.effects.preshader import Preshader
    from d3d2gl.d3dx.effects.states import State

BINARY_TAG = (0xFEFF0901).to_bytes(4, "little")

NUMBERS = (D3DXPT_BOOL, D3DXPT_INT, D3DXPT_FLOAT)
TEXTURES = range(D3DXPT_TEXTURE, D3DXPT_TEXTURECUBE + 1)
SAMPLERS = range(D3DXPT_SAMPLER, D3DXPT_SAMPLERCUBE + 1)
SHADERS = (D3DXPT_PIXELSHADER, D3DXPT_VERTEXSHADER)
#: The high half of a shader's version token.
STAGE_MARKS = {D3DXPT_PIXELSHADER: b"\xff\xff", D3DXPT_VERTEXSHADER: b"\xfe\xff"}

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
        name = "struct" if self.kind == D3DXPC_STRUCT else BASE_NAMES[self.base]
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


class ShaderCode:
    """Bytecode. That of source is compiled when it is first asked for."""

    def __init__(self, make: Callable[[], bytes], is_for_software: bool) -> None:
        self._make = make
        self.is_for_software = is_for_software  # Whether its profile is vs_2_sw or vs_3_sw

    @staticmethod
    def of(code: bytes) -> "ShaderCode":
        return ShaderCode(lambda: code, code[:4] in (b"\xff\x02\xfe\xff", b"\xff\x03\xfe\xff"))

    @cached_property
    def code(self) -> bytes:
        return self._make()

    @property
    def is_pixel(self) -> bool:
        return self.code[2:4] == STAGE_MARKS[D3DXPT_PIXELSHADER]


class SamplerBlock:
    """A ``sampler_state``."""

    def __init__(self, assignments: tuple["Assignment", ...]) -> None:
        self.assignments = assignments


class Reference(NamedTuple):
    """A parameter, or a part of one."""

    path: str


class Selection(NamedTuple):
    """An element of an array, at an index that is computed."""

    path: str
    position: "Preshader"


class OutOfRange(D3DError):
    """A selection's index leads out of its array."""


class Assignment(NamedTuple):
    state: "State"
    slot: int
    """The number in brackets."""
    type: Type
    """That of a constant's bytes or of a preshader's results."""
    value: "bytes | Reference | Selection | Preshader | ShaderCode | SamplerBlock | None"


class Variable(NamedTuple):
    """A parameter or an annotation."""

    name: str
    semantic: str | None
    type: Type
    data: bytes
    objects: dict[int, str | ShaderCode | SamplerBlock]
    """By their offsets in the data. ``NULL`` has no entry."""
    flags: int = 0
    annotations: tuple["Variable", ...] = ()
    has_default: bool = True


class Pass(NamedTuple):
    name: str | None
    annotations: tuple[Variable, ...]
    assignments: tuple[Assignment, ...]


class Technique(NamedTuple):
    name: str | None
    annotations: tuple[Variable, ...]
    passes: tuple[Pass, ...]


class Description(NamedTuple):
    origin: str
    """The file's name, for messages."""
    parameters: tuple[Variable, ...]
    techniques: tuple[Technique, ...]
    functions: tuple[str, ...] = ()
