"""Passes that look at an instruction and those that feed it, and find a cheaper way to the same values."""

import math
from collections import Counter
from collections.abc import Callable
from ctypes import c_float

from d3d2gl.hlsl.builder import Builder
from d3d2gl.hlsl.folding import negated
from d3d2gl.hlsl.ir import (
    Code,
    Components,
    Instruction,
    Operand,
    Value,
    blocks,
    instructions,
    is_flag,
    origin,
    unsigned,
)
from d3d2gl.hlsl.lanes import Lanes
from d3d2gl.hlsl.operations import Form, Op

_Recipe = tuple[Op, Components]
_Rule = Callable[[Value], _Recipe | None]


def _rewrite(instruction: Instruction, rule: _Rule) -> bool:
    """Only if the rule gives every result the same operation, since they stay one instruction."""
    recipes: list[_Recipe] = []
    for value in instruction.results:
        if not (recipe := rule(value)) or (recipes and recipe[0] is not recipes[0][0]):
            return False
        recipes.append(recipe)
    for value, recipe in zip(instruction.results, recipes, strict=True):
        instruction.op, (value.op, value.operands) = recipe[0], recipe
    return True


def _made_by(op: Op, operand: Operand, user: Value, uses: int | None = None) -> Components:
    """The operands of an operation that only ``user``'s instruction needs, or none. It looks through a negation."""
    if not isinstance(operand, Value) or (value := unsigned(operand)).op is not op:
        return ()
    maker, taker = value.home, user.home
    assert isinstance(maker, Instruction) and isinstance(taker, Instruction)
    if value.uses > 1 and value.uses != (uses or sum(each.operands.count(operand) for each in taker.results)):
        return ()
    if maker.within is not taker.within:
        return ()
    if value is operand:
        return value.operands
    # Where the sign goes: -(a + b) is -a + -b, and -(a * b) is a * -b.
    signs = {Op.ADD: (0, 1), Op.MUL: (1,), Op.DOT: (1, 3, 5, 7), Op.CMP: (1, 2)}.get(op, ())
    return tuple(negated(x) if n in signs else x for n, x in enumerate(value.operands)) if signs else ()


# What the target lacks


def expand_missing(code: Code) -> bool:
    """Spells out short dot products, and for vertex shaders ``cmp``."""
    has_changed = False
    for block in blocks(code.block):
        builder = Builder(code.target, code.place)
        for item in block:
            if isinstance(item, Instruction) and item.op in (Op.DOT, Op.CMP):
                builder.within, builder.place = item.within, item.place
                has_changed |= _expand_dot(item, builder) if item.op is Op.DOT else _expand_choice(item, builder)
            else:
                builder.block.append(item)
        block[:] = builder.block
    return has_changed


def _remake(instruction: Instruction, values: list[Value], builder: Builder, op: Op, *columns: Lanes) -> None:
    """Moves some of an instruction's results to a new one."""
    instruction.results = [value for value in instruction.results if value not in values]
    for value, *operands in zip(values, *(column.items for column in columns), strict=True):
        value.op, value.operands = op, tuple(operands)
    builder.block += builder.grouped(op, values)


def _expand_dot(instruction: Instruction, builder: Builder) -> bool:
    """``dp2add`` takes two slots, as a ``mul`` and a ``mad`` do, which go with any swizzle and take further terms."""
    has_changed = False
    for size in (2, 4):
        if values := [value for value in instruction.results if len(value.operands) == size]:
            a, b, *rest = (Lanes(builder, column) for column in zip(*(v.operands for v in values), strict=True))
            _remake(instruction, values, builder, *((Op.ADD, a * b, rest[0] * rest[1]) if rest else (Op.MUL, a, b)))
            has_changed = True
    builder.block += [instruction] if instruction.results else []
    return has_changed


def _expand_choice(instruction: Instruction, builder: Builder) -> bool:
    """By products with ``sge`` and ``slt``. They are exact, since zero times anything is zero."""
    values = [value for value in instruction.results if not is_flag(value.operands[0]) and builder.target.is_vertex]
    if values:
        tests, a, b = (Lanes(builder, column) for column in zip(*(v.operands for v in values), strict=True))
        # x + y >= 0 is x >= -y, and x >= 0 is x >= -x.
        sums = [_made_by(Op.ADD, value.operands[0], value) for value in values]
        left, right = (tests.of(side) for side in zip(*sums, strict=True)) if all(sums) else (tests, tests)
        if {*zip(a.items, b.items, strict=True)} in ({(1.0, 0.0)}, {(0.0, 1.0)}):
            _remake(instruction, values, builder, Op.SGE if a.items[0] else Op.SLT, left, -right)
        elif set(b.items) == {0.0} or set(a.items) == {0.0}:
            op, side = (Op.SGE, a) if any(a.items) else (Op.SLT, b)
            _remake(instruction, values, builder, Op.MUL, side, left.op(op, -right))
        elif all(map(_differ_exactly, a.items, b.items)):
            _remake(instruction, values, builder, Op.ADD, left.op(Op.SGE, -right) * (a - b), b)
        else:
            op, other, a, b = (Op.SLT, Op.SGE, b, a) if _is_finite(a) else (Op.SGE, Op.SLT, a, b)
            weight = left.op(op, -right)
            rest = b - weight * b if _is_finite(b) else left.op(other, -right) * b
            _remake(instruction, values, builder, Op.ADD, weight * a, rest)
    builder.block += [instruction] if instruction.results else []
    return bool(values)


def _differ_exactly(a: Operand, b: Operand) -> bool:
    return (
        isinstance(a, float) and isinstance(b, float) and all((x * 256).is_integer() and abs(x) < 2**14 for x in (a, b))
    )


def _is_finite(side: Lanes) -> bool:
    """Whether it is sure to cancel itself. What a side computes when it is not chosen may well be infinite."""
    return all(x.op in (Op.INPUT, Op.UNIFORM) if isinstance(x, Value) else math.isfinite(x) for x in side.items)


# Fewer operations


def simplify(code: Code) -> bool:
    rules: dict[Op, list[_Rule]] = {Op.ADD: [_joined_terms, _as_dot], Op.MUL: [_joined_factors]}
    if code.target.is_pixel:
        rules[Op.MUL].append(_as_choice)
    if Op.SAT in code.target.ops:
        rules |= {Op.MIN: [_as_saturation], Op.MAX: [_as_saturation]}
    return sum(any(_rewrite(each, rule) for rule in rules.get(each.op, ())) for each in instructions(code.block)) > 0


def _is_ordinary(number: float) -> bool:
    return 1e-30 < abs(number) < 1e30


def _joined_terms(value: Value) -> _Recipe | None:
    match _made_by(Op.ADD, value.operands[0], value), value.operands[1]:
        case (x, float(first)), float(second) if c_float(first).value != -c_float(second).value:
            return Op.ADD, (x, first + second)
    return None


def _joined_factors(value: Value) -> _Recipe | None:
    x, factor = value.operands
    if not isinstance(factor, float):
        return None
    for op in (Op.MUL, Op.DOT):
        if pairs := _made_by(op, x, value):
            scaled = [each * factor for each in pairs[1::2] if isinstance(each, float) and _is_ordinary(each * factor)]
            if 2 * len(scaled) == len(pairs):
                return op, tuple(each for pair in zip(pairs[::2], scaled, strict=True) for each in pair)
    match _made_by(Op.ADD, x, value):
        case (inner, float(term)) if abs(math.frexp(factor)[0]) == 0.5:  # Only a power of two rounds the same.
            return Op.MAD, (inner, factor, term * factor)
    return None


def _as_dot(value: Value) -> _Recipe | None:
    """``c.r * 0.3 + c.g * 0.6 + c.b * 0.1``."""
    assert isinstance(value.home, Instruction)
    if len(value.home.results) > 1:
        return None
    pairs: list[Operand] = []
    pending = list(value.operands)
    while pending and len(pairs) + 2 * len(pending) <= 8:
        term = pending.pop(0)
        if terms := _made_by(Op.ADD, term, value):
            pending[:0] = terms
        elif isinstance(term, Value):
            plain = (unsigned(term), 1.0 if unsigned(term) is term else -1.0)
            pairs += _made_by(Op.MUL, term, value) or _made_by(Op.DOT, term, value) or plain
        else:
            return None
    left, right = pairs[::2], pairs[1::2]
    if pending or not 3 <= len(left) == len(set(left)) <= 4 or len({origin(each) for each in left}) > 1:
        return None
    return (Op.DOT, tuple(pairs)) if len({origin(each) for each in right}) == 1 else None


def _as_choice(value: Value) -> _Recipe | None:
    """A product with a comparison."""
    for weight, other in _both_ways(value.operands):
        match _made_by(Op.CMP, weight, value):
            case (test, 1.0, 0.0):
                return Op.CMP, (test, other, 0.0)
            case (test, 0.0, 1.0):
                return Op.CMP, (test, 0.0, other)
    return None


def _as_saturation(value: Value) -> _Recipe | None:
    inner, own_bound = (Op.MAX, 1.0) if value.op is Op.MIN else (Op.MIN, 0.0)
    operands = _made_by(inner, value.operands[0], value)
    return (Op.SAT, operands[:1]) if (value.operands[1], *operands[1:]) == (own_bound, 1 - own_bound) else None


# Several operations in one instruction


def fuse_products(code: Code) -> bool:
    """Makes a ``mad`` of a sum with a product that only sums need, or a ``lrp`` where it can."""
    sums = [each for each in instructions(code.block) if each.op is Op.ADD]
    added = Counter(unsigned(x) for each in sums for v in each.results for x in v.operands if isinstance(x, Value))

    def as_mad(value: Value) -> _Recipe | None:
        sides = [(term, rest) for term, rest in _both_ways(value.operands) if isinstance(term, Value)]
        for term, rest in sorted(sides, key=lambda side: unsigned(side[0]).uses):
            if factors := _made_by(Op.MUL, term, value, added[unsigned(term)]):
                return Op.MAD, (*factors, rest)
        return None

    has_changed = False
    for each in sums:
        has_changed |= (Op.LRP in code.target.ops and _rewrite(each, _as_blend)) or _rewrite(each, as_mad)
    return has_changed


def _as_blend(value: Value) -> _Recipe | None:
    """``(end - start) * share + start``, or ``start * (1 - share) + end * share``."""
    for product, other in _both_ways(value.operands):
        for factor, difference in _both_ways(_made_by(Op.MUL, product, value)):
            if not isinstance(difference, Value) or difference.op is not Op.ADD:
                continue
            for end, rest in _both_ways(difference.operands):
                if rest == negated(other) and difference.uses == 1:
                    return Op.LRP, (factor, end, other)
            for end, share in _both_ways(_made_by(Op.MUL, other, value)):
                if difference.operands == (negated(share), 1.0):
                    return Op.LRP, (share, end, factor)
    return None


def _both_ways(pair: Components) -> tuple[Components, ...]:
    return (pair, pair[::-1]) if pair else ()


def fuse_saturation(code: Code) -> bool:
    """Any arithmetic instruction can clamp its result. This comes last, since the other rules do not look for that."""
    clamps = [each for each in instructions(code.block) if each.op is Op.SAT]
    for each in clamps:
        each.saturates = _rewrite(each, _unsaturated)
    return bool(clamps)


def _unsaturated(value: Value) -> _Recipe | None:
    x = value.operands[0]
    if not isinstance(x, Value) or getattr(x.home, "saturates", False):
        return None
    op = unsigned(x).op
    operands = _made_by(op, x, value) if op.form in (Form.VECTOR, Form.SCALAR) and op.fold else ()
    return (op, operands) if operands and not is_flag(operands[0]) else None
