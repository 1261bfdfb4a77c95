"""Writes an ``fx_2_0`` binary, in the layout that ``binary_reader`` describes."""

import struct
from collections.abc import Iterable, Iterator

from d3d2gl.d3dx.effects import numbers, preshader
from d3d2gl.d3dx.effects.binary_reader import CODE, NONE, REFERENCE, SELECTION
from d3d2gl.d3dx.effects.description import *
from d3d2gl.d3dx.effects.states import STATES
from d3d2gl.d3dx.shaders.compiled import MAX_COMMENT_WORDS, encode_comments, leading_comments
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import *
from d3d2gl.d3dx.shaders.variables import read_table, with_all_defaults

_STATE_NUMBERS = {state.name: number for number, state in enumerate(STATES)}
_NULL = Type(D3DXPC_MATRIX_ROWS, D3DXPT_INT, 1, 1)


def write_binary(description: Description) -> bytes:
    """Compiles every shader that has not been compiled yet."""
    return _Writer().binary(description)


def obstacles(description: Description) -> Iterator[str]:
    """What runs here, from a binary too, but keeps Microsoft's D3DX from loading it."""
    if not description.techniques:
        yield "it has no technique"
    shaders: list[object] = []
    for variable in description.parameters:
        shaders += variable.objects.values()
        if variable.type.kind == D3DXPC_STRUCT and not variable.type.holds_only_numbers:
            yield f"the structure {variable.name} holds more than numbers"
    for each in (each for technique in description.techniques for each in technique.passes):
        shaders += (assignment.value for assignment in each.assignments)
        for _, _, kind, value in each.assignments:
            if isinstance(value, Selection) and kind.base not in SHADERS:
                yield f"a pass chooses a {kind} from {value.path}"
    for shader in dict.fromkeys(each for each in shaders if isinstance(each, ShaderCode)):
        table = leading_comments(shader.code)[0].get(b"CTAB")
        for constant in read_table(table).variables if table else ():
            if "+" in constant.name:
                yield f"{constant.name.partition('+')[2]} is sampled by a method of Direct3D 10"


def _words(*words: int) -> bytes:
    return struct.pack(f"<{len(words)}I", *words)


def _counted(data: bytes) -> bytes:
    return _words(len(data)) + data + bytes(-len(data) % 4)


def _terminated(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape") + b"\0"


class _Writer:
    def __init__(self) -> None:
        self._heap = bytearray(4)  # Offset 0 is NULL, for what has no name.
        self._object_count = 1
        self._block_count = 0  # D3DX allocates a block of states for each pass, shader and sampler.
        self._objects: list[bytes] = []
        self._late_values: list[bytes] = []

    def binary(self, description: Description) -> bytes:
        entries = [self._parameter(index, each) for index, each in enumerate(description.parameters)]
        entries += [self._technique(index, each) for index, each in enumerate(description.techniques)]
        counts = len(description.parameters), len(description.techniques), self._block_count, self._object_count
        tail = _words(len(self._objects), len(self._late_values)), *self._objects, *reversed(self._late_values)
        return b"".join([BINARY_TAG, _words(len(self._heap)), self._heap, _words(*counts), *entries, *tail])

    def _put(self, data: bytes) -> int:
        self._heap += data
        return len(self._heap) - len(data)

    def _name(self, name: str | None) -> int:
        return 0 if name is None else self._put(_counted(_terminated(name)))

    def _type(self, name: str | None, semantic: str | None, kind: Type) -> bytes:
        head = _words(kind.base, kind.kind, self._name(name), self._name(semantic), kind.elements)
        if kind.kind == D3DXPC_STRUCT:
            return head + _words(len(kind.members)) + b"".join(self._type(*member) for member in kind.members)
        shape = (kind.columns, kind.rows) if kind.kind == D3DXPC_VECTOR else (kind.rows, kind.columns)
        return head + _words(*shape) if kind.is_numeric else head

    def _new_object(self, kind: Type) -> bytes:
        self._object_count += 1
        self._block_count += kind.base in SHADERS
        return _words(self._object_count - 1)

    def _variable(self, variable: Variable, parameter: int = NONE) -> bytes:
        parts, samplers = [], 0
        for offset, leaf in variable.type.leaves():
            value = variable.objects.get(offset)
            if leaf.is_numeric:
                parts.append(variable.data[offset : offset + leaf.size])
            elif leaf.base in SAMPLERS:
                parts.append(self._sampler(value, (NONE, parameter, samplers)))
                samplers += 1
            else:
                parts.append(self._new_object(leaf))
                text = _terminated(value) if isinstance(value, str) else b""
                data = _loadable(value.code) if isinstance(value, ShaderCode) else text
                self._objects.append(parts[-1] + _counted(data))
        kind = self._put(self._type(variable.name, variable.semantic, variable.type))
        return _words(kind, self._put(b"".join(parts)))

    def _annotations(self, annotations: tuple[Variable, ...]) -> bytes:
        return b"".join(map(self._variable, annotations))

    def _parameter(self, index: int, variable: Variable) -> bytes:
        head = self._variable(variable, index) + _words(variable.flags, len(variable.annotations))
        return head + self._annotations(variable.annotations)

    def _technique(self, index: int, technique: Technique) -> bytes:
        parts = [_words(self._name(technique.name or ""), len(technique.annotations), len(technique.passes))]
        parts.append(self._annotations(technique.annotations))
        for number, each in enumerate(technique.passes):
            assignments = [part for assignment in each.assignments for part in _in_parts(assignment)]
            parts.append(_words(self._name(each.name or ""), len(each.annotations), len(assignments)))
            parts += self._annotations(each.annotations), self._assignments(assignments, (index, number, NONE))
            self._block_count += 1
        return b"".join(parts)

    def _sampler(self, block: object, address: tuple[int, int, int]) -> bytes:
        assignments = block.assignments if isinstance(block, SamplerBlock) else ()
        self._block_count += 1
        return _words(len(assignments)) + self._assignments(assignments, address)

    def _assignments(self, assignments: Iterable[Assignment], address: tuple[int, int, int]) -> bytes:
        entries = []
        for position, (state, slot, kind, value) in enumerate(assignments):
            if kind.is_numeric:
                layout = D3DXPC_MATRIX_ROWS if state.setter.register_set is None else D3DXPC_MATRIX_COLUMNS
                kind = Type(layout, kind.base, kind.rows, kind.columns)
                data = value if isinstance(value, bytes) else bytes(kind.size)
            elif value is None:
                kind, data = _NULL, bytes(4)
            else:
                data = _words(0) if kind.base in SAMPLERS else self._new_object(kind)
            if late := _late_value(value):
                self._late_values.append(_words(*address, position, late[0]) + _counted(late[1]))
            value_at = self._put(data)  # It comes before its type, which tells this dialect from the first.
            entries.append(_words(_STATE_NUMBERS[state.name], slot, self._put(self._type(None, None, kind)), value_at))
        return b"".join(entries)


def _in_parts(assignment: Assignment) -> Iterator[Assignment]:
    """D3DX sets several boolean registers rightly only if each is a state of its own."""
    state, slot, kind, value = assignment
    if state.setter.register_set != D3DXRS_BOOL:
        yield assignment
        return
    single, places = Type(kind.kind, kind.base, 1, 1), numbers.result_places(kind)
    for index, place in enumerate(places):
        if isinstance(value, preshader.Preshader):
            yield Assignment(state, slot + index, single, value.with_results({places[0]: value.results[place]}))
        elif isinstance(value, bytes):
            yield Assignment(state, slot + index, single, value[4 * index : 4 * index + 4])


def _late_value(value: object) -> tuple[int, bytes] | None:
    if isinstance(value, Reference):
        return REFERENCE, _terminated(value.path)
    if isinstance(value, Selection):
        name = _terminated(value.path)
        return SELECTION, _counted(name + bytes(-len(name) % 4)) + _loadable(preshader.encode(value.position))
    if isinstance(value, preshader.Preshader):
        return CODE, _loadable(preshader.encode(value))
    return (CODE, _loadable(value.code)) if isinstance(value, ShaderCode) else None


def _loadable(code: bytes) -> bytes:
    """D3DX reads the default of every constant in an effect's shaders, without looking whether there is one."""
    comments, end = leading_comments(code)
    if b"CTAB" not in comments:
        return code
    table = with_all_defaults(comments[b"CTAB"])
    if len(table) >= 4 * MAX_COMMENT_WORDS:  # No device has so many registers.
        return code
    return code[:4] + encode_comments(comments | {b"CTAB": table}) + code[end:]
