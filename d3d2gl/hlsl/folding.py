"""Works out the operations whose results are known while compiling."""

import math
import operator
from collections.abc import Callable

from d3d2gl.hlsl.ir import Components, Operand, Value


def divide(a: float, b: float) -> float:
    return a / b if b else math.copysign(math.inf, a) if a else math.nan


def _log(x: float) -> float:
    return math.log2(abs(x)) if x else -math.inf


def _dot(*pairs: float) -> float:
    return sum(a * b for a, b in zip(pairs[::2], pairs[1::2], strict=True))


ARITHMETIC: dict[str, Callable[..., float]] = {
    "mov": lambda x: x,
    "neg": operator.neg,
    "abs": abs,
    "sat": lambda x: min(max(0.0, x), 1.0),
    "frc": lambda x: x - math.floor(x),
    "rcp": lambda x: divide(1.0, x),
    "rsq": lambda x: divide(1.0, math.sqrt(abs(x))),
    "exp": math.exp2,
    "log": _log,
    "sin": math.sin,
    "cos": math.cos,
    "dsx": lambda _: 0.0,
    "dsy": lambda _: 0.0,
    "add": operator.add,
    "mul": lambda a, b: a * b if a and b else 0.0,  # In Direct3D, zero times infinity is zero.
    "min": min,
    "max": max,
    "pow": lambda a, b: math.pow(abs(a), b) if a or b >= 0 else math.inf,
    "cmp": lambda test, if_not_negative, otherwise: if_not_negative if test >= 0 else otherwise,
    "dot": _dot,  # Its operands are the pairs to multiply.
}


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
        x.negation = Value("neg", (x,), x.home, negation=x)
    return x.negation


def simplified(op: str, operands: Components) -> Operand | Components:
    """The result if it needs no instruction, or else the operands to compute it from."""
    for operand in operands:
        if isinstance(operand, Value):
            return _IDENTITIES[op](*operands) if op in _IDENTITIES else operands
    return calculate(ARITHMETIC[op], operands)


def _add(a: Operand, b: Operand) -> Operand | Components:
    return b if a == 0 else a if b == 0 else (a, b)


def _mul(a: Operand, b: Operand) -> Operand | Components:
    factor, other = (b, a) if isinstance(a, Value) else (a, b)
    return 0.0 if factor == 0 else other if factor == 1 else negated(other) if factor == -1 else (a, b)


def _abs(x: Value) -> Operand | Components:
    return x if x.op in ("abs", "sat", "frc") else x.operands if x.op == "neg" else (x,)


def _either(a: Operand, b: Operand) -> Operand | Components:
    return a if a == b else (a, b)


def _cmp(test: Operand, if_not_negative: Operand, otherwise: Operand) -> Operand | Components:
    if not isinstance(test, Value):
        return if_not_negative if test >= 0 else otherwise
    if if_not_negative == otherwise:
        return otherwise
    # A choice by the result of a comparison can make the comparison itself.
    if test.op == "neg" and isinstance(inner := test.operands[0], Value) and inner.op == "cmp":
        first, second = inner.operands[1:]
        if not isinstance(first, Value) and not isinstance(second, Value):
            return _cmp(inner.operands[0], *(if_not_negative if side <= 0 else otherwise for side in (first, second)))
    return test, if_not_negative, otherwise


def _dot_terms(*pairs: Operand) -> Operand | Components:
    terms = [pair for pair in zip(pairs[::2], pairs[1::2], strict=True) if 0.0 not in pair]
    if len(terms) == 1 and not isinstance(product := simplified("mul", terms[0]), tuple):
        return product
    kept = tuple(operand for pair in terms for operand in pair)
    return kept if any(isinstance(operand, Value) for operand in kept) else calculate(_dot, kept)


_IDENTITIES: dict[str, Callable[..., Operand | Components]] = {
    "add": _add,
    "mul": _mul,
    "abs": _abs,
    "sat": lambda x: x if x.op == "sat" else (x,),
    "min": _either,
    "max": _either,
    "cmp": _cmp,
    "dot": _dot_terms,
}
