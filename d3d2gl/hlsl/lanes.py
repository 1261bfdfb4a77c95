"""Vectors of IR operands with Python's operators, so that the intrinsics can be written as formulas."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence

from d3d2gl.hlsl.builder import Builder
from d3d2gl.hlsl.folding import calculate, negated
from d3d2gl.hlsl.ir import Components, Operand, Value
from d3d2gl.hlsl.operations import Op, divide


class Lanes:
    """A number, or a ``Lanes`` of one component, goes with any size. Truth is 0 or 1."""

    __slots__ = ("builder", "items")

    def __init__(self, builder: Builder, items: Components) -> None:
        self.builder = builder
        self.items = items

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, indices: int | Sequence[int]) -> Lanes:
        return self.of(self.items[index] for index in ((indices,) if isinstance(indices, int) else indices))

    def of(self, items: Iterable[Operand]) -> Lanes:
        return Lanes(self.builder, tuple(items))

    def join(self, *others: Lanes | float) -> Lanes:
        return self.of(item for part in (self, *others) for item in _items(part))

    @property
    def is_constant(self) -> bool:
        return not any(isinstance(item, Value) for item in self.items)

    def has(self, op: Op) -> bool:
        return op in self.builder.target.ops

    def _zipped(self, others: tuple[Lanes | float, ...]) -> Iterable[Components]:
        columns = [self.items, *map(_items, others)]
        size = max(map(len, columns))
        return zip(*[column if len(column) == size else column * size for column in columns], strict=True)

    def op(self, op: Op, *others: Lanes | float) -> Lanes:
        return Lanes(self.builder, self.builder.each(op, self._zipped(others)))

    def calculated(self, function: Callable[..., float], *others: Lanes | float) -> Lanes:
        """For constants only."""
        return self.of(calculate(function, numbers) for numbers in self._zipped(others))

    def __neg__(self) -> Lanes:
        return self.of(map(negated, self.items))

    def __add__(self, other: Lanes | float) -> Lanes:
        return self.op(Op.ADD, other)

    def __sub__(self, other: Lanes | float) -> Lanes:
        return self.op(Op.ADD, -other)

    def __rsub__(self, other: float) -> Lanes:
        return -self + other

    def __mul__(self, other: Lanes | float) -> Lanes:
        return self.op(Op.MUL, other)

    def __truediv__(self, other: Lanes) -> Lanes:
        return self.calculated(divide, other) if self.is_constant and other.is_constant else self * other.op(Op.RCP)

    __radd__ = __add__
    __rmul__ = __mul__

    def __abs__(self) -> Lanes:
        return self.op(Op.ABS) if self.has(Op.ABS) else self.op(Op.MAX, -self)

    def __ge__(self, other: Lanes | float) -> Lanes:
        return (self - other).by_sign(1.0, 0.0)

    def __lt__(self, other: Lanes | float) -> Lanes:
        return (self - other).by_sign(0.0, 1.0)

    def __le__(self, other: Lanes | float) -> Lanes:
        return (-self + other).by_sign(1.0, 0.0)

    def __gt__(self, other: Lanes | float) -> Lanes:
        return (-self + other).by_sign(0.0, 1.0)

    def equals(self, other: Lanes | float) -> Lanes:
        return (-abs(self - other)).by_sign(1.0, 0.0)

    def differs(self, other: Lanes | float) -> Lanes:
        return (-abs(self - other)).by_sign(0.0, 1.0)

    def by_sign(self, if_not_negative: Lanes | float, otherwise: Lanes | float) -> Lanes:
        return self.op(Op.CMP, if_not_negative, otherwise)

    def select(self, if_true: Lanes | float, if_false: Lanes | float) -> Lanes:
        return (-self).by_sign(if_false, if_true)

    def with_sign_of(self, other: Lanes) -> Lanes:
        return other.by_sign(self, -self)

    def saturated(self) -> Lanes:
        return self.op(Op.SAT) if self.has(Op.SAT) else self.op(Op.MAX, 0.0).op(Op.MIN, 1.0)

    def floor(self) -> Lanes:
        return self - self.op(Op.FRC)

    def truncated(self) -> Lanes:
        if self.is_constant:
            return self.calculated(math.trunc)
        if self.builder.target.is_vertex:  # It has no cmp, which makes a choice by sign dear.
            return self.floor() + (self < 0) * (self.op(Op.FRC) > 0)
        return abs(self).floor().with_sign_of(self)

    def sqrt(self) -> Lanes:
        return self.calculated(math.sqrt) if self.is_constant else self.op(Op.RSQ).op(Op.RCP)

    def dot(self, other: Lanes) -> Lanes:
        return self.of(self.builder.each(Op.DOT, [paired(self.items, other.items)]))

    def reduced(self, op: Op) -> Lanes:
        """All the components combined into one."""
        result = self[0]
        for index in range(1, len(self)):
            result = result.op(op, self[index])
        return result

    def polynomial(self, coefficients: Sequence[float]) -> Lanes:
        """Those of the highest power come first."""
        result = self.of(coefficients[:1])
        for coefficient in coefficients[1:]:
            result = result * self + coefficient
        return result


def paired(left: Components, right: Components) -> Components:
    """The operands of a ``dot``."""
    return tuple(operand for pair in zip(left, right, strict=True) for operand in pair)


def _items(part: Lanes | float) -> Components:
    return part.items if isinstance(part, Lanes) else (float(part),)
