"""Makes the intermediate form. It folds constants and reuses equal values as it goes, so neither needs a pass."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from d3d2gl.hlsl.folding import negated, simplified
from d3d2gl.hlsl.ir import Block, Branch, Components, Home, Instruction, Loop, Operand, Value, or_zero
from d3d2gl.hlsl.operations import Op
from d3d2gl.hlsl.targets import Target
from d3d2gl.source.budget import current_budget
from d3d2gl.source.files import Place

STEPS_PER_OPERATION = 4
_NOWHERE = Home()


class Builder:
    def __init__(self, target: Target, place: Place) -> None:
        self.target = target
        self.place = place
        """Of the source that is being worked on."""
        self.block: Block = []
        self.within: Branch | Loop | None = None
        self.work = 0
        """The statements and operations so far, with calls inlined and loops unrolled."""
        self.gradients = 0
        self._known: dict[Hashable, Value] = {}
        self._known_wholes: dict[Hashable, Components] = {}

    def spend(self, work: int = 1) -> None:
        self.work += work
        current_budget().spend(work * STEPS_PER_OPERATION, self.place, "inlining and unrolling make too much code")

    def abandon(self, work: int) -> None:
        """Gives back what was spent since ``work`` had this value."""
        current_budget().refund((self.work - work) * STEPS_PER_OPERATION)
        self.work = work

    def each(self, op: Op, lanes: Iterable[Components]) -> Components:
        """The result of the operation for each set of operands."""
        results: list[Operand] = []
        made: list[Value] = []
        for lane in lanes:
            operands = simplified(op, lane)
            if not isinstance(operands, tuple):
                results.append(operands)
                continue
            if (value := self._known.get(key := (op, operands))) is None:
                made.append(value := Value(op, operands, _NOWHERE))
                self._known[key] = value
            results.append(value)
        self.spend(1 + len(results) // 4)
        if made:
            self.block += self.grouped(op, made)
            self.gradients += op.needs_neighbours
        return tuple(results)

    def grouped(self, op: Op, values: list[Value]) -> list[Instruction]:
        """Puts values into instructions. Those of a matrix are sorted by where their operands lie."""
        groups: dict[Hashable, list[Value]] = {None: values}
        if len(values) > 4:
            groups = {}
            for value in values:
                homes = tuple(operand.home for operand in value.operands if isinstance(operand, Value))
                groups.setdefault(homes[1::2] if op == Op.DOT else homes, []).append(value)
        instructions = []
        for group in groups.values():
            for start in range(0, len(group), 4):
                instructions.append(instruction := Instruction(op, group[start : start + 4], self.within, self.place))
                for value in instruction.results:
                    value.move_to(instruction)
        return instructions

    def whole(self, op: Op, operands: Components, size: int, span: tuple[Home, Home] | None = None) -> Components:
        """The results of an instruction that makes several from the same operands."""
        if (key := (op, operands, span)) not in self._known_wholes:
            instruction = Instruction(op, [], self.within, self.place, span=span)
            instruction.results = [Value(op, operands, instruction, component) for component in range(size)]
            self.block.append(instruction)
            self.gradients += op.needs_neighbours
            self._known_wholes[key] = tuple(instruction.results)
        self.spend()
        return self._known_wholes[key]

    def select(self, condition: Operand, if_true: Components, if_false: Components) -> Components:
        """``condition`` is 0 or 1."""
        if if_true is if_false:
            return if_true
        test, pairs = negated(condition), zip(if_false, if_true, strict=True)
        return self.each(Op.CMP, [(test, a, b) if a is b else (test, or_zero(a), or_zero(b)) for a, b in pairs])

    def choose(self, condition: Operand, if_true: Operand, if_false: Operand) -> Operand:
        return self.select(condition, (if_true,), (if_false,))[0]

    @contextlib.contextmanager
    def inside(self, construct: Branch | Loop | None, block: Block) -> Iterator[None]:
        """Builds into another block. That may not run, so its values are not reused after it."""
        outer = self.block, self.within
        sizes = len(self._known), len(self._known_wholes)
        self.block, self.within = block, construct
        try:
            yield
        finally:
            self.block, self.within = outer
            _forget(self._known, sizes[0])
            _forget(self._known_wholes, sizes[1])


def _forget(known: dict[Hashable, Any], kept: int) -> None:
    """Drops all but the oldest entries."""
    for _ in range(len(known) - kept):
        known.popitem()
