"""Works out the operations whose results are known while compiling."""

import math
from collections.abc import Callable

from d3d2gl.hlsl.ir import Components, Operand, Unset, Value
from d3d2gl.hlsl.operations import Op


def calculate(function: Callable[..., float], numbers: Components) -> float:
    """As floats do it: with infinity or NaN where Python raises."""
    try:
        return float(function(*numbers))
    except OverflowError:
        return math.inf
    except ValueError:
        return math.nan


def negated(x: Operand) -> Operand:
    if not isinstance(x, Value):
        return 0.0 - x
    if x.negation is None:
        x.negation = Value(Op.NEG, (x,), x.home, negation=x)
    return x.negation


def simplified(op: Op, operands: Components) -> Operand | Components:
    """The result if it needs no instruction, or else the operands to compute it from."""
    for operand in operands:
        if isinstance(operand, Value):
            return _IDENTITIES[op](*operands) if op in _IDENTITIES else operands
    assert op.fold
    return calculate(op.fold, operands)


def _add(a: Operand, b: Operand) -> Operand | Components:
    if isinstance(a, Value) and a.negation is b and isinstance(a.home, Unset):  # Microsoft's compiler accepts this.
        return 0.0
    return b if a == 0 else a if b == 0 else (a, b) if isinstance(a, Value) else (b, a)


def _mul(a: Operand, b: Operand) -> Operand | Components:
    """Here and in a sum, a number goes last."""
    factor, other = (b, a) if isinstance(a, Value) else (a, b)
    return 0.0 if factor == 0 else other if factor == 1 else negated(other) if factor == -1 else (other, factor)


def _abs(x: Value) -> Operand | Components:
    return x if x.op in (Op.ABS, Op.SAT, Op.FRC) else x.operands if x.op is Op.NEG else (x,)


def _either(a: Operand, b: Operand) -> Operand | Components:
    return a if a == b else (a, b) if isinstance(a, Value) else (b, a)


def _cmp(test: Operand, if_not_negative: Operand, otherwise: Operand) -> Operand | Components:
    if not isinstance(test, Value):
        return if_not_negative if test >= 0 else otherwise
    if if_not_negative == otherwise:
        return otherwise
    # A choice by the result of a comparison can make the comparison itself.
    if test.op is Op.NEG and isinstance(inner := test.operands[0], Value) and inner.op is Op.CMP:
        first, second = inner.operands[1:]
        if not isinstance(first, Value) and not isinstance(second, Value):
            return _cmp(inner.operands[0], *(if_not_negative if side <= 0 else otherwise for side in (first, second)))
    return test, if_not_negative, otherwise


def _dot_terms(*pairs: Operand) -> Operand | Components:
    terms = [pair for pair in zip(pairs[::2], pairs[1::2], strict=True) if 0.0 not in pair]
    if len(terms) == 1 and not isinstance(product := simplified(Op.MUL, terms[0]), tuple):
        return product
    kept = tuple(operand for pair in terms for operand in pair)
    return kept if any(isinstance(operand, Value) for operand in kept) else simplified(Op.DOT, kept)


_IDENTITIES: dict[Op, Callable[..., Operand | Components]] = {
    Op.ADD: _add,
    Op.MUL: _mul,
    Op.ABS: _abs,
    Op.SAT: lambda x: x if x.op is Op.SAT else (x,),
    Op.RCP: lambda x: x.operands[0] if x.op is Op.RCP else (x,),
    Op.MIN: _either,
    Op.MAX: _either,
    Op.CMP: _cmp,
    Op.DOT: _dot_terms,
}
