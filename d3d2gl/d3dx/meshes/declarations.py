"""Vertex declarations and flexible vertex formats."""

import itertools
from typing import Any

from d3d2gl import fvf_stride, fvf_to_declaration
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Struct
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.meshes.vertices import TYPE_SIZES, Semantic
from d3d2gl.observer import tolerate
from d3d2gl.translate.layout import declaration_to_fvf

__all__ = [
    "D3DXDeclaratorFromFVF", "D3DXFVFFromDeclarator", "D3DXGetDeclLength", "D3DXGetDeclVertexSize",
    "D3DXGetFVFVertexSize",
]  # fmt: skip

Elements = list[D3DVERTEXELEMENT9]


def _before_end(declaration: Any) -> Elements:
    listed = arguments.structures(D3DVERTEXELEMENT9, declaration, "the declaration")
    elements = list(itertools.takewhile(lambda element: element.Stream != 0xFF, listed))
    if len(elements) == len(listed):
        raise invalid_call("the declaration does not end in D3DDECL_END()")
    return elements


def read_elements(declaration: Any) -> Elements:
    """Copies of the elements before ``D3DDECL_END()``."""
    elements = _before_end(declaration)
    for index, element in enumerate(elements):
        if element.Type not in TYPE_SIZES:
            raise invalid_call(f"element {index} of the declaration has Type {element.Type}, which holds no data")
    return terminated(elements)[:-1]


def terminated(elements: Elements) -> Elements:
    """Copies of the elements, and ``D3DDECL_END()``."""
    return [*map(D3DVERTEXELEMENT9.from_buffer_copy, elements), D3DDECL_END()]


def vertex_size(elements: Elements) -> int:
    return max((element.Offset + TYPE_SIZES[element.Type] for element in elements), default=0)


def laid_out(types: dict[Semantic, int]) -> Elements:
    """Elements of these ``D3DDECLTYPE``s, one after another."""
    offsets = itertools.accumulate((TYPE_SIZES[kind] for kind in types.values()), initial=0)
    return [D3DVERTEXELEMENT9(0, at, kind, 0, *key) for at, (key, kind) in zip(offsets, types.items(), strict=False)]


def matching_fvf(elements: Elements) -> int:
    """0 if no flexible vertex format has this layout. Only the indices of colours and texture coordinates count."""
    declaration = terminated(elements)
    for element in declaration:
        if element.Usage not in (D3DDECLUSAGE_COLOR, D3DDECLUSAGE_TEXCOORD):
            element.UsageIndex = 0
    return declaration_to_fvf(declaration)


@explained
def D3DXGetFVFVertexSize(FVF: int) -> int:
    fvf = arguments.dword(FVF, "FVF")
    extra_sets = max((fvf & D3DFVF_TEXCOUNT_MASK) - D3DFVF_TEX8, 0)
    if extra_sets:
        tolerate("fvf", f"D3DXGetFVFVertexSize: FVF {fvf:#x} has more than 8 sets of texture coordinates; all count")
    return fvf_stride(fvf - extra_sets) + 8 * (extra_sets >> D3DFVF_TEXCOUNT_SHIFT)


@explained
def D3DXGetDeclLength(pDecl: Struct) -> int:
    return len(_before_end(pDecl))


@explained
def D3DXGetDeclVertexSize(pDecl: Struct, Stream: int) -> int:
    stream = arguments.unsigned(Stream, "Stream")
    return vertex_size([each for each in _before_end(pDecl) if each.Stream == stream and each.Type in TYPE_SIZES])


@explained
def D3DXDeclaratorFromFVF(FVF: int) -> Elements:
    """Returns a list of elements that ends in ``D3DDECL_END()``."""
    return terminated(fvf_to_declaration(arguments.dword(FVF, "FVF"))[:-1])


@explained
def D3DXFVFFromDeclarator(pDeclaration: Struct) -> int:
    """Returns the flexible vertex format."""
    elements = read_elements(pDeclaration)
    fvf = matching_fvf(elements)
    if elements and not fvf:
        raise invalid_call("no flexible vertex format has the layout of this declaration")
    return fvf
