"""Makes a vector whose components lie apart with one instruction, where copies would take several.

Folding leaves ``uv + float2(0, d)`` as an input beside a sum. Here it becomes one sum again, and ``float4(v.xyz, 1)``
becomes ``v.xyzx * (1, 1, 1, 0) + (0, 0, 0, 1)``.
"""

import itertools
from typing import NamedTuple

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
    origin,
    unsigned,
)
from d3d2gl.hlsl.operations import Op


class _Affine(NamedTuple):
    """``base * factor + offset``. Any base goes with a factor of zero."""

    base: Value | None
    factor: float
    offset: Operand


def pad_vectors(code: Code) -> bool:
    has_changed = False
    for block in blocks(code.block):
        padder = _Padder(code)
        for item in block:
            if isinstance(item, Instruction) and item.op is Op.DOT:
                for value in item.results:
                    left, right = (padder.padded(value.operands[side::2], item.within) for side in (0, 1))
                    value.operands = tuple(itertools.chain(*zip(left, right, strict=True)))
            elif isinstance(item, Instruction) and item.op.samples and item.op is not Op.TEXLDD:
                operands = item.results[0].operands
                operands = operands[:1] + padder.padded(operands[1:], item.within)
                for value in item.results:
                    value.operands = operands
            padder.block.append(item)
        for port in code.outputs if block is code.block else ():
            port.values = padder.padded(port.values, None)
            if code.target.is_vertex:  # Its outputs may be written in parts.
                given = tuple(each for each in port.values if not isinstance(each, Value) or each.op is Op.INPUT)
                parts = iter(padder.padded(given, None))
                port.values = tuple(next(parts) if each in given else each for each in port.values)
        has_changed |= len(padder.block) > len(block)
        block[:] = padder.block
    return has_changed


class _Padder:
    def __init__(self, code: Code) -> None:
        self.block: Block = []
        self._code = code
        self._known: dict[Components, Components] = {}

    def padded(self, vector: Components, within: Branch | Loop | None) -> Components:
        if len(set(map(origin, vector))) <= 1 or all(map(_can_stay, vector)):
            return vector
        if vector not in self._known:
            choices = itertools.product(*(_forms(operand, within) for operand in vector))
            forms = next(filter(self._is_one_instruction, choices), None)
            self._known[vector] = self._made(forms, within) if forms else vector
        return self._known[vector]

    def _is_one_instruction(self, forms: tuple[_Affine, ...]) -> bool:
        bases = [form.base for form in forms if form.base]
        if len(set(map(origin, bases))) != 1 or len({origin(form.offset) for form in forms}) != 1:
            return False
        is_only_copy = all(form.factor in (0, 1) and form.offset in (0.0, 1.0) for form in forms)
        if is_only_copy and bases[0].op is not Op.INPUT:
            return False  # A temporary takes one copy at most, and a uniform cannot be read beside literals.
        return self._code.target.has_any_swizzle or len(bases) == len(forms) or len(set(bases)) == 1

    def _made(self, forms: tuple[_Affine, ...], within: Branch | Loop | None) -> Components:
        anything = next(form.base for form in forms if form.base)
        columns: list[Components] = [tuple(form.base or anything for form in forms)]
        factors, offsets = tuple(form.factor for form in forms), tuple(form.offset for form in forms)
        op = Op.ADD if set(factors) == {1} else Op.MUL if set(offsets) == {0} else Op.MAD
        columns += [] if op is Op.ADD else [factors]
        columns += [] if op is Op.MUL else [offsets]
        place = anything.home.place if isinstance(anything.home, Instruction) else self._code.place
        self.block.append(instruction := Instruction(op, [], within, place))
        instruction.results = [Value(op, operands, instruction) for operands in zip(*columns, strict=True)]
        return tuple(instruction.results)


def _can_stay(operand: Operand) -> bool:
    """Whether it can be computed right where it is needed."""
    return isinstance(operand, Value) and isinstance(operand.home, Instruction) and operand.uses == 1


def _forms(operand: Operand, within: Branch | Loop | None) -> list[_Affine]:
    """The ways to spell it, first those that would make its own instruction needless."""
    if not isinstance(operand, Value):
        return [_Affine(None, 0.0, operand)]
    ways: list[tuple[Operand, Operand, Operand]] = []
    home = operand.home
    if isinstance(home, Instruction) and home.within is within and not home.saturates:
        match operand.op, operand.operands:
            case Op.ADD, (a, b):
                ways = [(a, 1.0, b), (b, 1.0, a)]
            case Op.MUL, (a, b):
                ways = [(a, b, 0.0)]
            case Op.MAD, (a, b, c):
                ways = [(a, b, c)]
    forms = [
        _Affine(unsigned(base), -factor if base.op is Op.NEG else factor, offset)
        for base, factor, offset in (*ways, (operand, 1.0, 0.0))
        if isinstance(base, Value) and not isinstance(factor, Value)
    ]
    return [*forms, _Affine(None, 0.0, operand)]
