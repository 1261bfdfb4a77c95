"""Preshaders: the small shaders that an effect runs on the CPU, for constants, states, indices and texels.

In a file, one is a shader with only comments: ``CTAB`` names its inputs, ``CLIT`` holds its literals and ``FXLC``
its instructions. Here it is a graph of scalar operations, so that each result knows which inputs it depends on.
"""

import copy
import struct
from collections.abc import Iterable, Iterator
from enum import IntEnum
from typing import Any

from d3d2gl.api.errors import D3DError, failure
from d3d2gl.api.names import D3DSIO_END
from d3d2gl.d3dx.effects.operations import OPERATIONS
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders.compiled import EXPRESSION_MARK, TEXTURE_SHADER_MARK, encode_comments, leading_comments
from d3d2gl.d3dx.shaders.names import D3DXPC_MATRIX_ROWS, D3DXRS_FLOAT4
from d3d2gl.d3dx.shaders.types import Type
from d3d2gl.d3dx.shaders.variables import Variable, read_table

EXPRESSION_VERSION = b"\x00\x02" + EXPRESSION_MARK
TEXTURE_SHADER_VERSION = b"\x00\x01" + TEXTURE_SHADER_MARK

MAX_OPERANDS = 1 << 19
_MAX_OFFSET = 1 << 20

_MOV, _DOT, _NOISE, _DOT_OF_SCALARS = 0x100, 0x500, 0x502, 0x70E
_FIRST_IS_SCALAR = 1 << 31
_NAMES = {operation.code: name for name, operation in OPERATIONS.items()}


class Table(IntEnum):
    """Where an operand lies. Offsets count numbers, four to a register."""

    LITERAL = 1
    CONSTANT = 2
    INPUT = 3
    FLOAT_RESULT = 4
    BOOL_RESULT = 5
    INT_RESULT = 6
    TEMPORARY = 7


_RESULTS = Table.FLOAT_RESULT, Table.BOOL_RESULT, Table.INT_RESULT

Node = tuple[Any, ...]
"""``("literal", number)``, ``("constant", offset)``, ``("input", offset)``, or an operation and earlier nodes."""
LEAVES = ("literal", "constant", "input")


def damaged(cause: str) -> D3DError:
    return failure(D3DXERR_INVALIDDATA, f"a preshader is damaged: {cause}")


class Preshader:
    def __init__(self, constant_table: bytes | None, variables: Iterable[Variable] = ()) -> None:
        self.constant_table = constant_table
        self.variables = read_table(constant_table).variables if constant_table else list(variables)
        self.register_count = max((each.first_register + each.register_count for each in self.variables), default=0)
        self.nodes: list[Node] = []
        self.results: dict[tuple[int, int], int] = {}  # The node for each table and offset
        self._numbers: dict[Node, int] = {}
        self.zero = self.node("literal", 0.0)

    def node(self, *node: Any) -> int:
        """Adds a node, unless there is one like it, and returns its number."""
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def with_results(self, results: dict[tuple[int, int], int]) -> "Preshader":
        other = copy.copy(self)
        other.results = results
        return other

    def needed_for(self, roots: Iterable[int]) -> list[int]:
        """These nodes and all that they are computed from, in order."""
        found, waiting = set(), list(roots)
        while waiting:
            if (number := waiting.pop()) not in found:
                found.add(number)
                if self.nodes[number][0] not in LEAVES:
                    waiting += self.nodes[number][1:]
        return sorted(found)


def reading(path: str, kind: Type) -> Preshader:
    """A preshader whose results are a parameter's numbers, row after row with no gaps."""
    kind = Type(D3DXPC_MATRIX_ROWS, kind.base, kind.rows, kind.columns, kind.elements)
    count = kind.register_counts[D3DXRS_FLOAT4]
    graph = Preshader(None, [Variable(path, kind, D3DXRS_FLOAT4, 0, count, None)])
    offsets = (4 * register + column for register in range(count) for column in range(kind.columns))
    graph.results = {(Table.FLOAT_RESULT, n): graph.node("constant", offset) for n, offset in enumerate(offsets)}
    return graph


def decode(code: bytes) -> Preshader:
    """Raises ``D3DError`` if it is damaged."""
    comments, _ = leading_comments(code)
    if b"FXLC" not in comments:
        raise damaged("it has no instructions")
    return _Decoder(comments).run()


class _Decoder:
    def __init__(self, comments: dict[bytes, bytes]) -> None:
        self._graph = graph = Preshader(comments.get(b"CTAB"))
        instructions, literals = comments[b"FXLC"], comments.get(b"CLIT", b"")[4:]
        self._words: Iterator[int] = iter(struct.unpack_from(f"<{len(instructions) // 4}I", instructions))
        self._literals = struct.unpack_from(f"<{len(literals) // 8}d", literals)
        self._written: dict[tuple[int, int], int] = {}
        self._sizes = dict.fromkeys(Table, 0)
        self._sizes[Table.LITERAL] = len(self._literals)
        self._sizes[Table.CONSTANT] = 4 * graph.register_count
        self._sizes[Table.INPUT] = 8
        # An indexed operand counts for each register that it could mean.
        self._operands_left = min(MAX_OPERANDS, 64 * len(instructions))

    def run(self) -> Preshader:
        for _ in range(self._word()):
            self._instruction()
        self._graph.results = {place: node for place, node in self._written.items() if place[0] in _RESULTS}
        return self._graph

    def _word(self) -> int:
        if (word := next(self._words, None)) is None:
            raise damaged("it ends in the middle of an instruction")
        return word

    def _place(self) -> tuple[Table, int]:
        table, offset = self._word(), self._word()
        if not Table.LITERAL <= table <= Table.TEMPORARY or offset > _MAX_OFFSET:
            raise damaged(f"an operand is number {offset} of table {table}")
        return Table(table), offset

    def _read(self, table: Table, offset: int) -> int:
        self._operands_left -= 1
        if self._operands_left < 0:
            raise damaged("it has too many operands")
        node = self._graph.node
        if table > Table.INPUT or offset >= self._sizes[table]:
            return self._written.get((table, offset), self._graph.zero)
        return node("literal", self._literals[offset]) if table is Table.LITERAL else node(table.name.lower(), offset)

    def _source(self, width: int) -> list[int]:
        index = self._read(*self._place()) if self._word() else None
        table, offset = self._place()
        if index is None:
            return [self._read(table, offset + n) for n in range(width)]
        node, picked = self._graph.node, []
        for register, component in (divmod(offset + n, 4) for n in range(width)):
            column = [self._read(table, each) for each in range(component, self._sizes[table], 4)]
            picked.append(node("pick", node("add", index, node("literal", float(register))), *column))
        return picked

    def _instruction(self) -> None:
        word, count = self._word(), self._word()
        code, width = word >> 20 & 0x7FF, word & 0xFFFF
        if not 1 <= width <= 4 or not 1 <= count <= 8:
            raise damaged(f"an instruction has {count} operands of {width} components")
        sources = [self._source(1) * width if word & _FIRST_IS_SCALAR else self._source(width)]
        sources += [self._source(width) for _ in range(count - 1)]
        is_indexed, (table, offset) = self._word(), self._place()
        if is_indexed or table <= Table.INPUT:
            raise damaged("an instruction writes where none can")
        for position, node in enumerate(self._compute(code, sources), offset):
            self._written[table, position] = node
            self._sizes[table] = max(self._sizes[table], position + 1)

    def _compute(self, code: int, sources: list[list[int]]) -> list[int]:
        node, columns = self._graph.node, list(zip(*sources, strict=True))
        if code == _MOV:
            return sources[0]
        if code == _NOISE:
            return [node("noise", *sources[0])]
        if code == _DOT and len(sources) == 2:
            return [self._dot(*sources)]
        if code == _DOT_OF_SCALARS and len(sources) % 2 == 0:
            return [self._dot(column[: len(sources) // 2], column[len(sources) // 2 :]) for column in columns]
        if code not in _NAMES or OPERATIONS[_NAMES[code]].operands != len(sources):
            raise damaged(f"there is no instruction 0x{code:03X} with {len(sources)} operands")
        return [node(_NAMES[code], *column) for column in columns]

    def _dot(self, left: Iterable[int], right: Iterable[int]) -> int:
        total, *products = (self._graph.node("mul", *pair) for pair in zip(left, right, strict=True))
        for product in products:
            total = self._graph.node("add", total, product)
        return total


def encode(graph: Preshader, version: bytes = EXPRESSION_VERSION) -> bytes:
    """The preshader as a file holds it, with one scalar instruction for each node."""
    literals: list[float] = []
    places: dict[int, tuple[int, int]] = {}
    instructions: list[list[int]] = []

    def emit(code: int, sources: list[tuple[int, int]], target: tuple[int, int], width: int = 1) -> None:
        operands = [word for place in (*sources, target) for word in (0, *place)]
        instructions.append([code << 20 | width, len(sources), *operands])

    free = 4  # The first temporary register gathers the operand of noise.
    for number in graph.needed_for(graph.results.values()):
        name, *operands = graph.nodes[number]
        if name == "literal":
            places[number] = Table.LITERAL, len(literals)
            literals += operands
        elif name in LEAVES:
            places[number] = Table[name.upper()], operands[0]
        else:
            places[number], free = (Table.TEMPORARY, free), free + 1
            sources = [places[operand] for operand in operands]
            if name == "noise":
                for component, source in enumerate(sources):
                    emit(_MOV, [source], (Table.TEMPORARY, component))
                emit(_NOISE, [(Table.TEMPORARY, 0)], places[number], len(sources))
            else:
                emit(OPERATIONS[name].code, sources, places[number])
    for place, number in graph.results.items():
        emit(_MOV, [places[number]], place)
    literals += [0.0] * (-len(literals) % 4)
    words = [len(instructions), *(word for instruction in instructions for word in instruction), 0xF0F0F0F0, 0x0F0F0F0F]
    parts = {
        b"CTAB": graph.constant_table or b"",
        b"CLIT": struct.pack(f"<I{len(literals)}d", len(literals), *literals),
        b"FXLC": struct.pack(f"<{len(words)}I", *words),
    }
    return version + encode_comments(parts) + struct.pack("<I", D3DSIO_END)
