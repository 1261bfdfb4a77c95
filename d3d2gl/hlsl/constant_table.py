"""Writes the constant table, which tells applications the registers, types and defaults of the uniforms."""

from collections.abc import Callable

import numpy as np

from d3d2gl.api import table_layout
from d3d2gl.api.table_layout import *
from d3d2gl.bytecode.form import Bank
from d3d2gl.hlsl.checked import Variable
from d3d2gl.hlsl.ir import Components
from d3d2gl.hlsl.types import Array, Numeric, Object, Struct, Type, innermost
from d3d2gl.hlsl.uniforms import Storage

CREATOR = "d3d2gl HLSL compiler"

Defaults = Callable[[Variable], Components | None]

_REGISTER_SETS = {
    Bank.BOOL: D3DXRS_BOOL,
    Bank.INT: D3DXRS_INT4,
    Bank.FLOAT: D3DXRS_FLOAT4,
    Bank.SAMPLER: D3DXRS_SAMPLER,
}
_BASES = {"bool": D3DXPT_BOOL, "int": D3DXPT_INT, "uint": D3DXPT_INT}
_CLASSES = {"scalar": D3DXPC_SCALAR, "vector": D3DXPC_VECTOR}


def describe(kind: Type) -> tuple[int, int, int, int, int]:
    """The ``D3DXPC_*``, the ``D3DXPT_*``, and the counts of rows, columns and elements; 0 elements for no array."""
    element = innermost(kind)
    elements = kind.size // element.size if isinstance(kind, Array) else 0
    if isinstance(element, Numeric):
        layout = _CLASSES.get(element.shape, D3DXPC_MATRIX_ROWS if element.row_major else D3DXPC_MATRIX_COLUMNS)
        return layout, _BASES.get(element.base, D3DXPT_FLOAT), element.rows, element.columns, elements
    if isinstance(element, Struct):
        return D3DXPC_STRUCT, D3DXPT_VOID, 1, element.size, elements
    return D3DXPC_OBJECT, getattr(table_layout, f"D3DXPT_{element.kind.upper()}", D3DXPT_UNSUPPORTED), 1, 1, elements


def write_table(storages: list[Storage], version: int, target: str, default_of: Defaults) -> bytes:
    storages = sorted(storages, key=lambda storage: (storage.name, _REGISTER_SETS[storage.bank]))
    writer = _Writer(HEADER.size + CONSTANT.size * len(storages))
    entries = []
    for storage in storages:
        values = default_of(storage.variable) if storage.bank is not Bank.SAMPLER else None
        default = writer.add(_registers(storage, values)) if values else 0
        place = _REGISTER_SETS[storage.bank], storage.first, storage.count
        entries.append(CONSTANT.pack(writer.string(storage.name), *place, writer.type(_as_used(storage)), default))
    fields = writer.string(CREATOR), version, len(storages), HEADER.size, 0, writer.string(target)
    return HEADER.pack(HEADER.size, *fields) + b"".join(entries) + writer.data


def _as_used(storage: Storage) -> Type:
    """A plain ``sampler`` is listed as the kind that it is sampled as."""
    kind = storage.variable.type
    texture_kind = next((slot.texture_kind for slot in storage.slots if slot.texture_kind), None)
    if texture_kind and isinstance(innermost(kind), Object):
        sampler = Object(f"sampler{texture_kind}")
        return Array(sampler, kind.size) if isinstance(kind, Array) else sampler
    return kind


def _registers(storage: Storage, values: Components) -> bytes:
    """An integer register drives a loop, so its step is 1."""
    padding = {Bank.BOOL: [], Bank.INT: [0, 0, 1, 0], Bank.FLOAT: [0, 0, 0, 0]}[storage.bank]
    rows = [[values[index] for index in slot.indices] + padding[len(slot.indices) :] for slot in storage.slots]
    with np.errstate(all="ignore"):
        return np.array(rows, "f8").astype("<f4" if storage.bank is Bank.FLOAT else "<i4").tobytes()


class _Writer:
    def __init__(self, start: int) -> None:
        self.data = bytearray()
        self._start = start
        self._offsets: dict[bytes, int] = {}
        self._members: dict[Struct, int] = {}

    def add(self, data: bytes) -> int:
        """Returns its offset in the table."""
        if data not in self._offsets:
            self._offsets[data] = self._start + len(self.data)
            self.data += data + bytes(-len(data) % 4)
        return self._offsets[data]

    def string(self, text: str) -> int:
        return self.add(text.encode() + b"\0")

    def type(self, kind: Type) -> int:
        layout, base, rows, columns, elements = describe(kind)
        members = 0, 0
        if isinstance(element := innermost(kind), Struct):
            if element not in self._members:
                entries = [MEMBER.pack(self.string(each.name), self.type(each.type)) for each in element.fields]
                self._members[element] = self.add(b"".join(entries))
            members = len(element.fields), self._members[element]
        return self.add(TYPE.pack(layout, base, rows, columns, max(elements, 1), *members))
