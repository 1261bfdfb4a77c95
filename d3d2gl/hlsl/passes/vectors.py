"""Joins short instructions into longer ones. Code generation splits one again if its operands end up apart."""

from collections.abc import Hashable, Iterator

from d3d2gl.hlsl.ir import (
    Block,
    Branch,
    Code,
    Components,
    Instruction,
    Loop,
    Operand,
    Value,
    blocks,
    instructions,
    is_flag,
    operands_of,
    origin,
    unsigned,
)
from d3d2gl.hlsl.operations import Form, Op

_COMMUTATIVE = (Op.ADD, Op.MUL, Op.MAD, Op.MIN, Op.MAX)
_REACH = 48
"""How far a twin may move, since its registers are held all that way. A neighbour saves more, and may go further."""


def _vectors_read(instruction: Instruction) -> list[Components]:
    """The sets of operands that had best lie in one register."""
    op, results = instruction.op, instruction.results
    if op is Op.DOT:
        return [value.operands[side::2] for value in results for side in (0, 1)]
    if op.form is Form.WHOLE:
        return [results[0].operands[op.samples :]]
    return instruction.columns() if op.form is Form.VECTOR and len(results) > 1 else []


def _can_join(item: object) -> bool:
    if not isinstance(item, Instruction) or item.op.form is not Form.VECTOR or len(item.results) == 4:
        return False
    return not any(is_flag(value.operands[0]) for value in item.results)


def _join(kept: Instruction, other: Instruction) -> None:
    if kept.op in _COMMUTATIVE:
        wanted = _origins(kept.results[0].operands)[:2]
        for value in other.results:
            a, b = _origins(value.operands)[:2]
            if (a == wanted[1]) + (b == wanted[0]) > (a == wanted[0]) + (b == wanted[1]):
                value.operands = (value.operands[1], value.operands[0], *value.operands[2:])
    for value in other.results:
        value.move_to(kept)
    kept.results, other.results = kept.results + other.results, []


def _origins(operands: Components) -> tuple[Hashable, ...]:
    return tuple(map(origin, operands))


def _without_empty(block: Block) -> Block:
    return [item for item in block if not isinstance(item, Instruction) or item.results]


def join_neighbours(code: Code) -> bool:
    """Joins like instructions whose results are read side by side, from the outputs backwards."""
    for block in blocks(code.block):
        _Neighbours(block).join([port.values for port in code.outputs] if block is code.block else [])
    return False


class _Neighbours:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._positions: dict[object, int] = {item: position for position, item in enumerate(block)}
        self._readers: dict[Value, list[Value | Branch | Loop]] = {}
        for item in block:
            for reader, operand in _reads(item):
                if isinstance(operand, Value):
                    self._readers.setdefault(unsigned(operand), []).append(reader)

    def join(self, outputs: list[Components]) -> None:
        for vector in outputs:
            self._join_makers(vector)
        for item in reversed(self._block):
            if isinstance(item, Instruction) and item.results:
                for vector in _vectors_read(item):
                    self._join_makers(vector)
        self._block[:] = _without_empty(self._block)

    def _join_makers(self, vector: Components) -> None:
        homes = dict.fromkeys([x.home for x in vector if isinstance(x, Value)])
        if len(homes) < 2:
            return
        makers = [
            each for each in homes if isinstance(each, Instruction) and each in self._positions and _can_join(each)
        ]
        makers.sort(key=self._positions.__getitem__, reverse=True)
        for n, later in enumerate(makers):
            for earlier in makers[n + 1 :]:
                is_like = (earlier.op, earlier.saturates) == (later.op, later.saturates)
                fits = earlier.results and later.results and len(earlier.results) + len(later.results) <= 4
                is_near = self._positions[later] - self._positions[earlier] < 4 * _REACH
                if is_like and fits and is_near and self._first_read(earlier) > self._positions[later]:
                    _join(later, earlier)

    def _first_read(self, instruction: Instruction) -> int:
        readers = (each for value in instruction.results for each in self._readers.get(value, ()))
        items = (each.home if isinstance(each, Value) else each for each in readers)
        return min((self._positions[item] for item in items), default=len(self._block))


def _reads(item: Instruction | Branch | Loop) -> Iterator[tuple[Value | Branch | Loop, Operand]]:
    """Each operand with the value that it is for or, within a branch or a loop, with that."""
    if isinstance(item, Instruction):
        yield from ((value, operand) for value in item.results for operand in value.operands)
    else:
        yield from ((item, operand) for operand in operands_of(item))


def join_twins(code: Code) -> bool:
    """Joins instructions that do the same to the same registers, unless their results must go separate ways."""
    vectors = [vector for each in instructions(code.block) for vector in _vectors_read(each)]
    if code.target.has_any_swizzle:
        vectors = [vector for vector in vectors if len(set(_origins(vector))) > 1]
    vectors = [vector for vector in vectors if len(set(vector)) > 1]
    bound = {x.home for vector in (*vectors, code.results()) for x in vector if isinstance(x, Value)}
    for block in blocks(code.block):
        seen: dict[Hashable, tuple[int, Instruction]] = {}
        for position, item in enumerate(block):
            if not isinstance(item, Instruction) or item in bound or not _can_join(item):
                continue
            if len(origins := {_origins(value.operands) for value in item.results}) > 1:
                continue
            start, twin = seen.get(key := (item.op, item.saturates, *origins), (-_REACH, item))
            if position - start < _REACH and len(twin.results) + len(item.results) <= 4 and _line_up(code, twin, item):
                _join(twin, item)
            else:
                seen[key] = position, item
        block[:] = _without_empty(block)
    return False


def _line_up(code: Code, first: Instruction, second: Instruction) -> bool:
    """Whether the target is sure to have the swizzles for both at once."""
    columns = {a + b for a, b in zip(first.columns(), second.columns(), strict=True) if isinstance(a[0], Value)}
    mixed = [column for column in columns if len(set(column)) > 1]
    return code.target.has_any_swizzle or not mixed or (len(mixed) == 1 and len(set(mixed[0])) == len(mixed[0]))
