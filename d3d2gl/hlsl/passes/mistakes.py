"""Finds the mistakes in source that matter only if the result depends on them.

Microsoft's compiler looks after it has worked out each value's range, so it accepts ``saturate(abs(x) / 0)``. To be
sure that it refuses too, this one refuses only what reaches a result by way of no test and no bound.
"""

import math

from d3d2gl.hlsl.ir import Code, Instruction, Operand, Unset, Value, operands_of, unsigned
from d3d2gl.hlsl.operations import Op
from d3d2gl.source.files import SourceError

_BOUNDING = (Op.MIN, Op.MAX, Op.SAT, Op.FRC, Op.EXP)


def refuse_mistakes(code: Code) -> bool:
    pending: list[tuple[Operand, Instruction | None]] = [(operand, None) for operand in code.results()]
    seen: set[Value] = set()
    while pending:
        operand, reader = pending.pop()
        place = (reader or code).place
        if not isinstance(operand, Value):
            if math.isnan(operand) or (math.isinf(operand) and (not reader or reader.op is Op.MUL)):
                raise SourceError(place, "a constant is infinite or not a number, as after a division by zero")
        elif isinstance(home := operand.home, Unset):
            raise SourceError(place, f"'{home.name}', of line {home.place.line}, is used before all of it has a value")
        elif isinstance(home, Instruction) and home.op not in _BOUNDING and (value := unsigned(operand)) not in seen:
            seen.add(value)
            pending += [(each, home) for each in value.operands[home.op is Op.CMP :]]
    _zero_the_rest(code)
    return False


def _zero_the_rest(code: Code) -> None:
    operands = [operand for item in code.block for operand in operands_of(item)]
    for value in [unsigned(each) for each in operands if isinstance(each, Value) and isinstance(each.home, Unset)]:
        if value.op is Op.UNSET:
            value.op, value.operands = Op.ADD, (0.0, 0.0)
            value.move_to(zero := Instruction(Op.ADD, [value], None, code.place))
            code.block.insert(0, zero)
