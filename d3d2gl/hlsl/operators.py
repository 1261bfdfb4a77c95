"""What the operators compute. Models 1 to 3 have only floats, so whole numbers are floats without a fraction."""

import math
import operator
from collections.abc import Callable
from ctypes import c_float

from d3d2gl.hlsl.ir import Components, Operand, Value
from d3d2gl.hlsl.lanes import Lanes, paired
from d3d2gl.hlsl.operations import Op
from d3d2gl.source.files import SourceError

Formula = Callable[..., Lanes]


def wrapped(number: float, base: str) -> float:
    """A constant as a whole number of 32 bits."""
    if not math.isfinite(number):
        return 0.0
    return float(int(number) % 2**32 if base == "uint" else (int(number) + 2**31) % 2**32 - 2**31)


def _as_single(x: Operand) -> Operand:
    """So that ``(int)(0.29 * 100)`` is 29."""
    return x if isinstance(x, Value) or x.is_integer() else c_float(x).value


def converted(x: Lanes, source: str, target: str) -> Lanes:
    """From one base type to another."""
    if target == "bool" and source != "bool":
        return x.differs(0.0)
    if target not in ("int", "uint") or source == "bool":
        return x
    whole = x if source in ("int", "uint") else x.of(map(_as_single, x.items)).truncated()
    return x.of(item if isinstance(item, Value) else wrapped(item, target) for item in whole.items)


def whole_index(x: Lanes) -> Lanes:
    """An index is not negative, so the cheaper rounding does."""
    return converted(x, "float", "int") if x.is_constant else x.floor()


def remainder(a: Lanes, b: Lanes) -> Lanes:
    if a.is_constant and b.is_constant:
        return a.calculated(math.fmod, b)
    return (abs(a / b).op(Op.FRC) * abs(b)).with_sign_of(a)


def _whole_quotient(a: Lanes, b: Lanes) -> Lanes:
    if 0.0 in b.items:
        raise SourceError(a.builder.place, "a whole number is divided by zero")
    if not a.builder.target.is_model_3:
        # Slots are scarce. Below 2 ** 22, the half keeps an inexact reciprocal from landing under a whole number.
        return ((abs(a) + 0.5) / abs(b)).floor().with_sign_of(a * b)
    estimate = (abs(a) / abs(b)).floor()  # It is off by one at most.
    rest = abs(a) - estimate * abs(b)
    return (estimate + rest.by_sign(rest >= abs(b), -1.0)).with_sign_of(a * b)


def _bitwise(symbol: str, function: Callable[..., int]) -> Formula:
    def formula(*operands: Lanes) -> Lanes:
        if not all(operand.is_constant for operand in operands):
            raise SourceError(operands[0].builder.place, f"before model 4, '{symbol}' works only on constants")
        return operands[0].calculated(lambda *numbers: function(*map(int, numbers)), *operands[1:])

    return formula


def _comparison(exact: Callable[[float, float], bool], formula: Formula) -> Formula:
    """Microsoft's compiler compares constants as doubles, so ten steps of 0.1 stay just under 1."""
    return lambda a, b: a.calculated(exact, b) if a.is_constant and b.is_constant else formula(a, b)


def _either(a: Lanes, b: Lanes) -> Lanes:
    known, other = (b, a) if b.is_constant else (a, b)
    return known.select(1.0, other) if known.is_constant else a.op(Op.MAX, b)


UNARY: dict[str, Formula] = {
    "+": lambda x: x,
    "-": operator.neg,
    "!": lambda x: x.select(0.0, 1.0),
    "~": _bitwise("~", operator.inv),
}
ARITHMETIC: dict[str, Formula] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": remainder,
}
WHOLE_ARITHMETIC = ARITHMETIC | {"/": _whole_quotient, "%": lambda a, b: a - b * _whole_quotient(a, b)}
COMPARISONS: dict[str, Formula] = {
    "<": _comparison(operator.lt, operator.lt),
    ">": _comparison(operator.gt, operator.gt),
    "<=": _comparison(operator.le, operator.le),
    ">=": _comparison(operator.ge, operator.ge),
    "==": _comparison(operator.eq, Lanes.equals),
    "!=": _comparison(operator.ne, Lanes.differs),
}
LOGICAL: dict[str, Formula] = {"&&": operator.mul, "||": _either}
"""Both sides are always evaluated."""
BITWISE = {
    "&": _bitwise("&", operator.and_),
    "|": _bitwise("|", operator.or_),
    "^": _bitwise("^", operator.xor),
    "<<": _bitwise("<<", lambda a, b: a << (b & 31)),
    ">>": _bitwise(">>", lambda a, b: a >> (b & 31)),
}


def matrix_product(inner: int, left: Lanes, right: Lanes) -> Lanes:
    """``left`` has ``inner`` columns and ``right`` as many rows. The method suits how they lie in registers."""
    height, width = len(left) // inner, len(right) // inner
    left_rows = [left.items[row * inner : (row + 1) * inner] for row in range(height)]
    right_columns = [right.items[column::width] for column in range(width)]
    right_rows = [right.items[row * width : (row + 1) * width] for row in range(inner)]
    by_rows = all(_registers(row) <= 1 for row in left_rows)
    by_dots = sum(map(_registers, right_columns)) - width <= sum(map(_registers, right_rows)) - inner
    if (by_rows or height == 1) and by_dots:
        pairs = [paired(row, column) for row in left_rows for column in right_columns]
        return left.of(left.builder.each(Op.DOT, pairs))
    if width == 1 and by_rows:
        return left.of(left.builder.each(Op.DOT, [paired(row, right.items) for row in left_rows]))
    if by_rows or height == 1:
        return left.of(item for row in left_rows for item in _weighted_sum([*map(right.of, right_rows)], row))
    left_columns = [left.of(left.items[column::inner]) for column in range(inner)]
    columns = [_weighted_sum(left_columns, column) for column in right_columns]
    return left.of(column[row] for row in range(height) for column in columns)


def _weighted_sum(vectors: list[Lanes], weights: Components) -> Components:
    total = vectors[0].of((0.0,))
    for vector, weight in zip(vectors, weights, strict=True):
        total = vector * vector.of((weight,)) + total
    return total.items


def _registers(items: Components) -> int:
    return max(len({item.home for item in items if isinstance(item, Value)}), 1)
