"""Vertex layouts. An FVF code becomes a declaration at once, so drawing knows one kind."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from d3d2gl.api import arguments
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.state.tables import STREAM_COUNT

MAX_STRIDE = 2048


class ElementType(NamedTuple):
    dtype: str
    items: int  # of that dtype
    components: int
    scale: float = 1  # the stored number that stands for 1.0

    @property
    def size(self) -> int:
        return int(self.dtype[1]) * self.items


ELEMENT_TYPES = {
    D3DDECLTYPE_FLOAT1: ElementType("f4", 1, 1),
    D3DDECLTYPE_FLOAT2: ElementType("f4", 2, 2),
    D3DDECLTYPE_FLOAT3: ElementType("f4", 3, 3),
    D3DDECLTYPE_FLOAT4: ElementType("f4", 4, 4),
    D3DDECLTYPE_D3DCOLOR: ElementType("u4", 1, 4, 255),
    D3DDECLTYPE_UBYTE4: ElementType("u1", 4, 4),
    D3DDECLTYPE_SHORT2: ElementType("i2", 2, 2),
    D3DDECLTYPE_SHORT4: ElementType("i2", 4, 4),
    D3DDECLTYPE_UBYTE4N: ElementType("u1", 4, 4, 255),
    D3DDECLTYPE_SHORT2N: ElementType("i2", 2, 2, 32767),
    D3DDECLTYPE_SHORT4N: ElementType("i2", 4, 4, 32767),
    D3DDECLTYPE_USHORT2N: ElementType("u2", 2, 2, 65535),
    D3DDECLTYPE_USHORT4N: ElementType("u2", 4, 4, 65535),
    D3DDECLTYPE_UDEC3: ElementType("u4", 1, 3),
    D3DDECLTYPE_DEC3N: ElementType("u4", 1, 3, 511),
    D3DDECLTYPE_FLOAT16_2: ElementType("f2", 2, 2),
    D3DDECLTYPE_FLOAT16_4: ElementType("f2", 4, 4),
}

_USAGE_NAMES = {usage: name.removeprefix("D3DDECLUSAGE_").lower() for name, usage in D3DDECLUSAGE.members().items()}
_USAGE_NAMES[D3DDECLUSAGE_POSITIONT] = "position"
_FVF_FIELD_NAMES = {"blendweight0": "weights", "blendindices0": "indices", "color0": "diffuse", "color1": "specular"}
_TEXCOORD_COMPONENTS = (2, 3, 4, 1)  # by D3DFVF_TEXTUREFORMATn
_LASTBETA_TYPES = {D3DFVF_LASTBETA_UBYTE4: D3DDECLTYPE_UBYTE4, D3DFVF_LASTBETA_D3DCOLOR: D3DDECLTYPE_D3DCOLOR}
_OPTIONAL_FIELDS = {
    D3DFVF_NORMAL: (D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_NORMAL, 0),
    D3DFVF_PSIZE: (D3DDECLTYPE_FLOAT1, D3DDECLUSAGE_PSIZE, 0),
    D3DFVF_DIFFUSE: (D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0),
    D3DFVF_SPECULAR: (D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 1),
}


class Element(NamedTuple):
    """A ``D3DVERTEXELEMENT9`` that can be hashed."""

    stream: int
    offset: int
    type: int
    method: int
    usage: int
    usage_index: int

    @property
    def semantic(self) -> str:
        """The name by which shaders know it, such as ``"texcoord1"``."""
        return f"{_USAGE_NAMES[self.usage]}{self.usage_index}"

    @property
    def end(self) -> int:
        return self.offset + ELEMENT_TYPES[self.type].size


class Layout:
    """Where each part of a vertex lies. Equal layouts are normally one object, so they compare by identity."""

    def __init__(self, elements: tuple[Element, ...]) -> None:
        self.elements = elements
        self.by_semantic = {element.semantic: element for element in reversed(elements)}
        self.pretransformed = any(e.usage == D3DDECLUSAGE_POSITIONT and not e.usage_index for e in elements)
        self.streams = frozenset(element.stream for element in elements)
        self.size = max((element.end for element in elements if element.stream == 0), default=0)

    def declaration(self) -> list[D3DVERTEXELEMENT9]:
        return [*(D3DVERTEXELEMENT9(*element) for element in self.elements), D3DDECL_END()]


_shared_layout = lru_cache(maxsize=1024)(Layout)


def _elements_before_end(declaration: Iterable[D3DVERTEXELEMENT9]) -> tuple[Element, ...]:
    elements: list[Element] = []
    for e in declaration:
        if e.Stream == 0xFF:
            return tuple(elements)
        if len(elements) == MAXD3DDECLLENGTH:
            raise invalid_call(f"the declaration has more than {MAXD3DDECLLENGTH} elements")
        elements.append(Element(e.Stream, e.Offset, e.Type, e.Method, e.Usage, e.UsageIndex))
    raise invalid_call("the declaration must end in D3DDECL_END()")


def _element_fault(element: Element) -> str | None:
    if element.stream >= STREAM_COUNT:
        return f"Stream is {element.stream}; it must be below {STREAM_COUNT}"
    if element.type not in ELEMENT_TYPES:
        return f"Type is {element.type}; it must be a D3DDECLTYPE other than UNUSED"
    if element.usage not in _USAGE_NAMES or element.usage_index > MAXD3DDECLUSAGEINDEX:
        return f"Usage is {element.usage} with index {element.usage_index}; it must be a D3DDECLUSAGE, index 0 to 15"
    if element.offset % 4 or element.end > MAX_STRIDE:
        return f"Offset is {element.offset}; it must be a multiple of 4, within a vertex of {MAX_STRIDE} bytes"
    return None


def declaration_layout(declaration: Iterable[D3DVERTEXELEMENT9]) -> Layout:
    elements = _elements_before_end(declaration)
    for index, element in enumerate(elements):
        if fault := _element_fault(element):
            raise failure(E_FAIL, f"element {index}: {fault}")  # Windows answers E_FAIL here.
    return _shared_layout(elements)


def _fvf_fields(fvf: int) -> Iterator[tuple[int, int, int]]:
    """Type, usage and usage index of each field, in the order in which they lie."""
    position = fvf & D3DFVF_POSITION_MASK
    if position == D3DFVF_XYZRHW:
        yield D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0
    elif position:
        yield D3DDECLTYPE_FLOAT4 if position == D3DFVF_XYZW else D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0
    if D3DFVF_XYZB1 <= position <= D3DFVF_XYZB5:
        betas = (position - D3DFVF_XYZB1) // 2 + 1
        unflagged = D3DDECLTYPE_FLOAT1 if betas == 5 else None  # A fifth beta can only be the indices.
        index_type = next((kind for flag, kind in _LASTBETA_TYPES.items() if fvf & flag), unflagged)
        if betas == 2 and index_type == D3DDECLTYPE_D3DCOLOR:  # On Windows, the colour then holds the weights.
            index_type = D3DDECLTYPE_UBYTE4
            yield D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_BLENDWEIGHT, 0
        elif weights := betas - (index_type is not None):
            yield D3DDECLTYPE_FLOAT1 + weights - 1, D3DDECLUSAGE_BLENDWEIGHT, 0
        if index_type is not None:
            yield index_type, D3DDECLUSAGE_BLENDINDICES, 0
    yield from (field for flag, field in _OPTIONAL_FIELDS.items() if fvf & flag)
    for index in range((fvf & D3DFVF_TEXCOUNT_MASK) >> D3DFVF_TEXCOUNT_SHIFT):
        yield D3DDECLTYPE_FLOAT1 + _TEXCOORD_COMPONENTS[fvf >> 16 + 2 * index & 3] - 1, D3DDECLUSAGE_TEXCOORD, index


@lru_cache(maxsize=256)
def fvf_layout(fvf: int) -> Layout:
    position = fvf & D3DFVF_POSITION_MASK
    if position > D3DFVF_XYZB5 and position != D3DFVF_XYZW:
        raise invalid_call(f"FVF {fvf:#x} combines position flags; it must have just one, such as D3DFVF_XYZ")
    if fvf & D3DFVF_TEXCOUNT_MASK > D3DFVF_TEX8:
        raise invalid_call(f"FVF {fvf:#x} has more than 8 sets of texture coordinates; use one D3DFVF_TEXn flag")
    elements: list[Element] = []
    for kind, usage, index in _fvf_fields(fvf):
        elements.append(Element(0, elements[-1].end if elements else 0, kind, D3DDECLMETHOD_DEFAULT, usage, index))
    return _shared_layout(tuple(elements))


def declaration_to_fvf(declaration: Iterable[D3DVERTEXELEMENT9]) -> int:
    """The FVF code that describes the same vertex, or 0 if there is none."""
    elements = _elements_before_end(declaration)
    rest = sum({flag for flag, field in _OPTIONAL_FIELDS.items() for e in elements if (e.type, *e[4:]) == field})
    texcoords = [e for e in elements if e.usage == D3DDECLUSAGE_TEXCOORD and e.type <= D3DDECLTYPE_FLOAT4][:8]
    rest |= len(texcoords) << D3DFVF_TEXCOUNT_SHIFT
    for index, element in enumerate(texcoords):
        rest |= _TEXCOORD_COMPONENTS.index(element.type - D3DDECLTYPE_FLOAT1 + 1) << 16 + 2 * index
    blended = [betas | last for betas in range(D3DFVF_XYZB1, D3DFVF_XYZB5 + 1, 2) for last in (0, *_LASTBETA_TYPES)]
    candidates = (position | rest for position in (D3DFVF_XYZ, D3DFVF_XYZRHW, D3DFVF_XYZW, 0, *blended))
    return next((fvf for fvf in candidates if fvf_layout(fvf).elements == elements), 0)


def fvf_to_declaration(fvf: int) -> list[D3DVERTEXELEMENT9]:
    """The elements of an FVF code's vertex, ending in ``D3DDECL_END()``."""
    return fvf_layout(arguments.dword(fvf, "fvf")).declaration()


def fvf_stride(fvf: int) -> int:
    """The size of an FVF code's vertex in bytes."""
    return fvf_layout(arguments.dword(fvf, "fvf")).size


def fvf_dtype(fvf: int) -> np.dtype[Any]:
    """The numpy type of an FVF code's vertex.

    Its fields are those that the code has of ``position``, ``weights``, ``indices``, ``normal``, ``psize``,
    ``diffuse``, ``specular`` and ``texcoord0`` to ``texcoord7``.
    """
    fields = []
    for element in fvf_layout(arguments.dword(fvf, "fvf")).elements:
        kind, name = ELEMENT_TYPES[element.type], element.semantic
        name = _FVF_FIELD_NAMES.get(name, name if element.usage == D3DDECLUSAGE_TEXCOORD else name.removesuffix("0"))
        fields.append((name, "<" + kind.dtype, (kind.items,) if kind.items > 1 else ()))
    return np.dtype(fields)
