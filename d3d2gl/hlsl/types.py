"""HLSL's types. A value of any type is a flat list of components: members in order, and matrices row after row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Literal

Form = Literal["scalar", "vector", "matrix"]

BASES = ("bool", "int", "uint", "half", "float", "double")
"""In the order of promotion."""


@dataclass(frozen=True)
class Numeric:
    base: str
    shape: Form
    rows: int
    columns: int
    row_major: bool | None = field(default=None, compare=False)
    """How a matrix lies in registers, or None while its declaration has not said."""

    @cached_property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def is_integer(self) -> bool:
        return self.base in ("bool", "int", "uint")

    def with_base(self, base: str) -> "Numeric":
        return numeric(base, self.shape, self.rows, self.columns)

    def __str__(self) -> str:
        return self.base + {"scalar": "", "vector": f"{self.columns}"}.get(self.shape, f"{self.rows}x{self.columns}")


@dataclass(frozen=True)
class Array:
    element: "Type"
    length: int

    @cached_property
    def size(self) -> int:
        return self.element.size * self.length

    def __str__(self) -> str:
        name, bracket, inner = str(self.element).partition("[")
        return f"{name}[{self.length}]{bracket}{inner}"


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    type: "Type"
    offset: int
    """Of its first component within the structure."""
    semantic: str | None = None
    modifiers: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Struct:
    name: str
    fields: tuple[Field, ...]

    @cached_property
    def size(self) -> int:
        return sum(member.type.size for member in self.fields)

    @cached_property
    def by_name(self) -> dict[str, Field]:
        return {member.name: member for member in self.fields}

    def __str__(self) -> str:
        return self.name or "an unnamed struct"


@dataclass(frozen=True)
class Object:
    """A sampler, texture, string or shader, or one of Direct3D 10's objects, which only pass through."""

    kind: str
    texel: "Type | None" = field(default=None, compare=False)
    """The argument of ``Texture2D<float2>``."""

    @property
    def size(self) -> int:
        return int(self.kind != "void")

    @property
    def is_sampler(self) -> bool:
        return self.kind.startswith("sampler")

    @property
    def is_texture(self) -> bool:
        return self.kind.startswith("texture")

    @property
    def is_later(self) -> bool:
        """Whether it is one of Direct3D 10's."""
        return self.kind in _DIRECT3D_10_OBJECTS

    def __str__(self) -> str:
        return self.kind


Type = Numeric | Array | Struct | Object


@cache
def numeric(base: str, shape: Form = "scalar", rows: int = 1, columns: int = 1) -> Numeric:
    return Numeric(base, shape, rows, columns)


def vector(base: str, size: int) -> Numeric:
    """A scalar if the size is 1."""
    return numeric(base, "vector", 1, size) if size > 1 else numeric(base)


def leaves(kind: Type) -> Iterator[Numeric | Object]:
    """The scalars, vectors, matrices and objects within, in order."""
    if isinstance(kind, Array):
        yield from list(leaves(kind.element)) * kind.length
    elif isinstance(kind, Struct):
        for member in kind.fields:
            yield from leaves(member.type)
    else:
        yield kind


def component_types(kind: Type) -> list[Numeric | Object]:
    return [
        numeric(leaf.base) if isinstance(leaf, Numeric) else leaf for leaf in leaves(kind) for _ in range(leaf.size)
    ]


def innermost(kind: Type) -> Numeric | Struct | Object:
    """The element of an array of any number of dimensions."""
    return innermost(kind.element) if isinstance(kind, Array) else kind


BOOL, INT, UINT, FLOAT = (numeric(base) for base in ("bool", "int", "uint", "float"))
FLOAT4 = vector("float", 4)
VOID, STRING, NULL, SAMPLER = (Object(kind) for kind in ("void", "string", "NULL", "sampler"))
STATE_BLOCK = Object("stateblock")

_NUMERIC_NAME = re.compile(rf"({'|'.join(BASES)}|dword)(?:([1-4])(?:x([1-4]))?)?")
_DIRECT3D_10_OBJECTS = """
    BlendState DepthStencilState RasterizerState DepthStencilView RenderTargetView GeometryShader HullShader
    DomainShader ComputeShader Buffer StructuredBuffer ByteAddressBuffer Texture1DArray Texture2DArray Texture2DMS
    Texture2DMSArray TextureCubeArray RWBuffer RWStructuredBuffer RWByteAddressBuffer RWTexture1D RWTexture2D
    RWTexture3D PointStream LineStream TriangleStream InputPatch OutputPatch SamplerComparisonState
""".split()
_OBJECT_NAMES = {
    **{kind: kind for kind in ("void", "stateblock", "pixelfragment", "vertexfragment", *_DIRECT3D_10_OBJECTS)},
    **{kind + size: kind + size for kind in ("sampler", "texture") for size in ("", "1D", "2D", "3D", "CUBE")},
    **{f"Texture{size}": f"texture{size.upper()}" for size in ("1D", "2D", "3D", "Cube")},
    "SamplerState": "sampler",
}
_NAMES_IN_ANY_CASE: dict[str, Type] = {
    "dword": UINT,
    "float": FLOAT,
    "vector": FLOAT4,
    "matrix": numeric("float", "matrix", 4, 4),
    **{kind: Object(kind) for kind in ("string", "texture", "pixelshader", "vertexshader")},
}


def built_in_type(name: str) -> Type | None:
    if match := _NUMERIC_NAME.fullmatch(name):
        base = match[1].replace("dword", "uint")
        if match[3]:
            return numeric(base, "matrix", int(match[2]), int(match[3]))
        return numeric(base, "vector", 1, int(match[2])) if match[2] else numeric(base)
    return Object(_OBJECT_NAMES[name]) if name in _OBJECT_NAMES else _NAMES_IN_ANY_CASE.get(name.lower())
