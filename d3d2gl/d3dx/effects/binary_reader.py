"""Reads an ``fx_2_0`` binary.

After its tag comes the offset of the directory. The directory lists parameters and techniques, and points back at
types, names and values. Its last part holds what did not fit there: strings, shaders, and the values of states that
are not constants.
"""

import struct
from collections.abc import Iterator
from typing import Any

from d3d2gl.api.errors import D3DError, failure
from d3d2gl.d3dx.effects import first_dialect, numbers, preshader
from d3d2gl.d3dx.effects.description import *
from d3d2gl.d3dx.effects.names import D3DX_PARAMETER_ANNOTATION, D3DX_PARAMETER_LITERAL, D3DX_PARAMETER_SHARED
from d3d2gl.d3dx.effects.states import OF_SAMPLERS, STATES, State
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import *

# Parts may be pointed at more than once, so a small file could otherwise stand for a huge effect.
_MOST_READINGS = 8

NONE = 0xFFFFFFFF
CODE, REFERENCE, SELECTION = range(3)
"""What the late value of a state holds."""

Address = tuple[int, int, int]
"""Where a list of states is: a technique, a pass and ``NONE``; the same with the position of a ``sampler_state`` in
that pass; or ``NONE``, a parameter and the number of a sampler within it."""


def read_binary(data: bytes, origin: str) -> Description:
    """Raises ``D3DError`` if the file is damaged."""
    return _Reader(data, origin).description()


class _Cursor:
    def __init__(self, reader: "_Reader", position: int) -> None:
        self._reader, self.position = reader, position

    def take(self, size: int) -> bytes:
        self.position += size + -size % 4
        return self._reader.bytes_at(self.position - size - -size % 4, size)

    def words(self, count: int) -> tuple[int, ...]:
        return struct.unpack(f"<{count}I", self.take(4 * count))

    def word(self) -> int:
        return int.from_bytes(self.take(4), "little")

    def counted_bytes(self) -> bytes:
        return self.take(self.word())


def _text(data: bytes) -> str:
    return data.partition(b"\0")[0].decode("utf-8", "surrogateescape")


class _Reader:
    def __init__(self, data: bytes, origin: str) -> None:
        self._data, self._origin = data[8:], origin
        self._directory = _Cursor(self, int.from_bytes(data[4:8], "little"))
        self._allowance = _MOST_READINGS * len(data)
        self._objects: dict[int, bytes] = {}
        self._late_values: dict[tuple[Address, int], tuple[int, bytes]] = {}

    def damaged(self, cause: str) -> D3DError:
        return failure(D3DXERR_INVALIDDATA, f"{self._origin}: the compiled effect is damaged: {cause}")

    def bytes_at(self, position: int, size: int) -> bytes:
        if position + size > len(self._data):
            raise self.damaged(f"it refers to {size} bytes at offset {position + 8}, but is {len(self._data) + 8} long")
        self._spend(size)
        return self._data[position : position + size]

    def _spend(self, size: int) -> None:
        self._allowance -= size
        if self._allowance < 0:
            raise self.damaged("its parts overlap")

    def description(self) -> Description:
        directory = self._directory
        parameter_count, technique_count, _, _ = directory.words(4)
        parameters = [(directory.words(3), self._annotation_entries()) for _ in range(parameter_count)]
        techniques = [self._technique_entry() for _ in range(technique_count)]
        object_count, late_count = directory.words(2)
        for _ in range(object_count):
            number = directory.word()
            self._objects[number] = directory.counted_bytes()
        for _ in range(late_count):
            technique, index, element, state, usage = directory.words(5)
            address = technique, index, 0 if technique == element == NONE else element
            self._late_values[address, state] = usage, directory.counted_bytes()
        return Description(
            self._origin,
            tuple(self._parameter(index, *entry) for index, entry in enumerate(parameters)),
            tuple(self._technique(index, *entry) for index, entry in enumerate(techniques)),
        )

    def _entries(self, cursor: _Cursor, count: int, words: int) -> list[tuple[int, ...]]:
        return list(struct.iter_unpack(f"<{words}I", cursor.take(4 * words * count)))

    def _annotation_entries(self) -> list[tuple[int, ...]]:
        return self._entries(self._directory, self._directory.word(), 2)

    def _technique_entry(self) -> tuple[Any, ...]:
        name, annotation_count, pass_count = self._directory.words(3)
        annotations, passes = self._entries(self._directory, annotation_count, 2), []
        for _ in range(pass_count):
            pass_name, annotation_count, state_count = self._directory.words(3)
            notes = self._entries(self._directory, annotation_count, 2)
            passes.append((pass_name, notes, self._entries(self._directory, state_count, 4)))
        return name, annotations, passes

    def _name(self, position: int) -> str | None:
        return _text(_Cursor(self, position).counted_bytes()) or None

    def _member(self, cursor: _Cursor, depth: int = 0, longest: int = 4) -> Member:
        base, kind, name, semantic, elements = cursor.words(5)
        if kind == D3DXPC_STRUCT:
            if depth == MAX_STRUCT_DEPTH:
                raise self.damaged(f"structures are nested more than {MAX_STRUCT_DEPTH} deep")
            members = tuple(self._member(cursor, depth + 1) for _ in range(cursor.word()))
            found = Type(kind, D3DXPT_VOID, 0, 0, elements, members)
        elif kind == D3DXPC_OBJECT and D3DXPT_STRING <= base <= D3DXPT_VERTEXFRAGMENT:
            found = Type(kind, base, 0, 0, elements)
        elif kind < D3DXPC_OBJECT and base in NUMBERS:
            rows, columns = cursor.words(2)[:: -1 if kind == D3DXPC_VECTOR else 1]
            most_rows, most_columns = {D3DXPC_SCALAR: (1, 1), D3DXPC_VECTOR: (1, 4)}.get(kind, (longest, longest))
            if not (1 <= rows <= most_rows and 1 <= columns <= most_columns):
                raise self.damaged(f"a type of class {kind} has {rows} rows and {columns} columns")
            found = Type(kind, base, rows, columns, elements)
        else:
            raise self.damaged(f"there is no type {base} of class {kind}")
        if max(found.size, elements) > len(self._data) or (elements and not found.size):
            raise self.damaged(f"it cannot hold a {found}")
        return Member(self._name(name) or "", self._name(semantic), found)

    def _object(self, kind: Type, cursor: _Cursor) -> str | ShaderCode | None:
        data = self._objects.get(cursor.word(), b"")
        self._spend(len(data))
        if kind.base == D3DXPT_STRING:
            return _text(data)
        return self._shader(data, kind) if kind.base in SHADERS else None

    def _shader(self, code: bytes, kind: Type) -> ShaderCode | None:
        if code and (code[2:4] != STAGE_MARKS[kind.base] or len(code) % 4):
            raise self.damaged(f"a {kind} has something other than its bytecode")
        return ShaderCode.of(code) if code else None

    def _variable(self, type_at: int, value_at: int, parameter: int = NONE) -> Variable:
        name, semantic, kind = self._member(_Cursor(self, type_at))
        cursor, parts, samplers = _Cursor(self, value_at), [], 0
        objects: dict[int, Any] = {}
        for offset, leaf in kind.leaves():
            parts.append(cursor.take(leaf.size) if leaf.is_numeric else bytes(4))
            if leaf.base in SAMPLERS:
                objects[offset] = self._sampler(cursor, (NONE, parameter, samplers))
                samplers += 1
            elif not leaf.is_numeric and (value := self._object(leaf, cursor)) is not None:
                objects[offset] = value
        data = b"".join(parts)
        # A binary has zeros for no default too. Only of a matrix can one be sure that they were not meant.
        return Variable(name, semantic, kind, data, objects, has_default=not kind.is_matrix or any(data))

    def _annotations(self, entries: list[tuple[int, ...]]) -> tuple[Variable, ...]:
        return tuple(self._variable(*entry)._replace(flags=D3DX_PARAMETER_ANNOTATION) for entry in entries)

    def _parameter(self, index: int, entry: tuple[int, ...], notes: list[tuple[int, ...]]) -> Variable:
        type_at, value_at, flags = entry
        flags &= D3DX_PARAMETER_SHARED | D3DX_PARAMETER_LITERAL
        return self._variable(type_at, value_at, index)._replace(flags=flags, annotations=self._annotations(notes))

    def _technique(self, index: int, name: int, notes: list[tuple[int, ...]], entries: list[Any]) -> Technique:
        passes = (
            Pass(
                self._name(title),
                self._annotations(annotations),
                tuple(self._assignments(states, (index, number, NONE))),
            )
            for number, (title, annotations, states) in enumerate(entries)
        )
        return Technique(self._name(name), self._annotations(notes), tuple(passes))

    def _sampler(self, cursor: _Cursor, address: Address) -> SamplerBlock:
        entries = self._entries(cursor, cursor.word(), 4)
        if any(number >= len(STATES) or STATES[number].name.lower() not in OF_SAMPLERS for number, *_ in entries):
            raise self.damaged("a sampler has a state that is not a sampler's")
        return SamplerBlock(tuple(self._assignments([(number, 0, *rest) for number, _, *rest in entries], address)))

    def _assignments(self, entries: list[tuple[int, ...]], address: Address) -> Iterator[Assignment]:
        for position, (number, slot, type_at, value_at) in enumerate(entries):
            if number >= len(STATES):
                raise self.damaged(f"there is no state {number}")
            # A list of numbers is typed as one long column, and an array of registers as one wide matrix.
            state, kind = STATES[number], self._member(_Cursor(self, type_at), longest=len(self._data)).type
            slot = 0 if slot == NONE or state.slots == 1 else slot
            if slot >= state.slots or not (kind.is_numeric or state.accepts(kind)):
                raise self.damaged(f"it sets {state.name}[{slot}] to a {kind}")
            cursor, late = _Cursor(self, value_at), self._late_values.get((address, position))
            value: Any = self._late_value(kind, *late) if late else None
            if not state.form.bases:
                is_old = type_at < value_at
                yield self._numeric(state, slot, kind, value if late else cursor.take(kind.size), is_old)
            elif kind.is_numeric:  # NULL is written as the number 0.
                yield Assignment(state, slot, Type(D3DXPC_OBJECT, state.form.bases[0]), None)
            elif late:
                yield Assignment(state, slot, kind, value)
            elif kind.base in SAMPLERS:
                yield Assignment(state, slot, kind, self._sampler(cursor, (*address[:2], position)))
            else:
                shader = self._object(kind, cursor)
                yield Assignment(state, slot, kind, shader if isinstance(shader, ShaderCode) else None)

    def _numeric(self, state: State, slot: int, kind: Type, value: Any, is_first_dialect: bool) -> Assignment:
        self._spend(0 if isinstance(value, bytes) else kind.size)
        if isinstance(value, Reference) and max(kind.rows, kind.columns) <= 4:  # Microsoft's compiler writes none.
            return first_dialect.migrated(state, slot, kind, preshader.reading(value.path, kind))
        if not isinstance(value, (bytes, preshader.Preshader)):
            raise self.damaged(f"it chooses the numbers of {state.name} from an array")
        if is_first_dialect:
            return first_dialect.migrated(state, slot, kind, value)
        rows, count = (kind.columns, 1) if kind.kind == D3DXPC_VECTOR else (kind.rows, kind.columns)
        if isinstance(value, bytes):
            return numbers.constant(state, slot, kind.base, numbers.runs_of(min(rows, 4), kind.layout.unpack(value)))
        columns = [
            [value.results.get((preshader.Table.FLOAT_RESULT, 4 * column + row), value.zero) for row in range(rows)]
            for column in range(count if state.form.columns else count * (kind.elements or 1))
        ]
        return numbers.computed(state, slot, kind.base, columns, value)

    def _late_value(self, kind: Type, usage: int, data: bytes) -> Any:
        if usage == REFERENCE:
            return Reference(_text(data))
        if usage == SELECTION:
            end = 4 + int.from_bytes(data[:4], "little")
            return Selection(_text(data[4:end]), preshader.decode(data[end:]))
        if usage == CODE and kind.base in SHADERS:
            return self._shader(data, kind)
        if usage == CODE and kind.is_numeric:
            return preshader.decode(data)
        raise self.damaged(f"a {kind} has a value of kind {usage}")
