"""Builds shaders with a constant table, laid out as D3DXSHADER_CONSTANTTABLE and its kin describe."""

import struct
from typing import NamedTuple

from d3d2gl import *
from d3d2gl.d3dx import *


class Type(NamedTuple):
    kind: int
    base: int
    rows: int = 1
    columns: int = 1
    elements: int = 1
    members: tuple = ()


def structure(elements=1, **members):
    numbers = sum(member.rows * member.columns * member.elements for member in members.values())
    return Type(D3DXPC_STRUCT, D3DXPT_VOID, 1, numbers, elements, tuple(members.items()))


def shader_with(constants, version=0xFFFE0300):
    """Each constant is (name, register set, first register, register count, type) and perhaps its default's bytes."""
    table = bytearray(28 + 20 * len(constants))

    def append(data):
        table.extend(data + bytes(-len(data) % 4))
        return len(table) - len(data) - -len(data) % 4

    def text(string):
        return append(string.encode() + b"\0")

    def describe(kind):
        members = b"".join(struct.pack("<2I", text(name), describe(member)) for name, member in kind.members)
        return append(struct.pack("<6HI", *kind[:5], len(kind.members), append(members) if members else 0))

    for index, (name, register_set, first, count, kind, *default) in enumerate(constants):
        fields = text(name), register_set, first, count, describe(kind), append(*default) if default else 0
        struct.pack_into("<I3H2x2I", table, 28 + 20 * index, *fields)
    creator, target = text("a compiler"), text("a target")
    struct.pack_into("<7I", table, 0, 28, creator, version, len(constants), 28, 0, target)
    head = struct.pack("<2I", version, D3DSHADER_COMMENT(1 + len(table) // 4))
    return head + b"CTAB" + table + struct.pack("<I", D3DSIO_END)


FLOAT1 = Type(D3DXPC_SCALAR, D3DXPT_FLOAT)
INT1 = Type(D3DXPC_SCALAR, D3DXPT_INT)
BOOL1 = Type(D3DXPC_SCALAR, D3DXPT_BOOL)
FLOAT3 = Type(D3DXPC_VECTOR, D3DXPT_FLOAT, 1, 3)
FLOAT4 = Type(D3DXPC_VECTOR, D3DXPT_FLOAT, 1, 4)
SAMPLER = Type(D3DXPC_OBJECT, D3DXPT_SAMPLER2D)

EVERY_KIND = [
    ("world", D3DXRS_FLOAT4, 0, 4, Type(D3DXPC_MATRIX_COLUMNS, D3DXPT_FLOAT, 4, 4)),
    ("by_rows", D3DXRS_FLOAT4, 4, 2, Type(D3DXPC_MATRIX_ROWS, D3DXPT_FLOAT, 2, 3)),
    ("by_columns", D3DXRS_FLOAT4, 6, 3, Type(D3DXPC_MATRIX_COLUMNS, D3DXPT_FLOAT, 2, 3)),
    ("bones", D3DXRS_FLOAT4, 10, 6, Type(D3DXPC_MATRIX_COLUMNS, D3DXPT_FLOAT, 4, 3, 2)),
    ("trimmed", D3DXRS_FLOAT4, 16, 3, Type(D3DXPC_MATRIX_COLUMNS, D3DXPT_FLOAT, 4, 4)),
    ("time", D3DXRS_FLOAT4, 20, 1, FLOAT1, struct.pack("4f", 2.5, 0, 0, 0)),
    ("weights", D3DXRS_FLOAT4, 21, 3, FLOAT1._replace(elements=3)),
    ("directions", D3DXRS_FLOAT4, 24, 2, FLOAT3._replace(elements=2), struct.pack("8f", 1, 2, 3, 0, 4, 5, 6, 0)),
    ("colours", D3DXRS_FLOAT4, 26, 4, FLOAT4._replace(elements=4)),
    ("lights", D3DXRS_FLOAT4, 30, 6, structure(2, direction=FLOAT3, kind=INT1, is_on=BOOL1)),
    ("steps", D3DXRS_FLOAT4, 36, 1, INT1),
    ("count", D3DXRS_INT4, 1, 1, INT1, struct.pack("4i", 7, 0, 1, 0)),
    ("flags", D3DXRS_BOOL, 2, 3, BOOL1._replace(elements=3), struct.pack("3i", 1, 0, 1)),
    ("maps", D3DXRS_SAMPLER, 1, 2, SAMPLER._replace(elements=2)),
]
