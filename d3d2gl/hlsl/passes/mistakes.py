"""Finds the mistakes in source that matter only if the result depends on them."""

import math

from d3d2gl.hlsl.ir import Code, Operand, Unset, Value, instructions, operands_of
from d3d2gl.hlsl.operations import Op
from d3d2gl.source.files import Place, SourceError


def refuse_mistakes(code: Code) -> bool:
    for instruction in instructions(code.block):
        for operand in operands_of(instruction):
            _check(operand, instruction.place, may_be_infinite=instruction.op is not Op.MUL)
    for operand in code.results():
        _check(operand, code.place, may_be_infinite=False)
    return False


def _check(operand: Operand, place: Place, may_be_infinite: bool) -> None:
    if isinstance(operand, Value):
        if isinstance(home := operand.home, Unset):
            raise SourceError(place, f"'{home.name}', of line {home.place.line}, is used before all of it has a value")
    elif math.isnan(operand) or (math.isinf(operand) and not may_be_infinite):
        raise SourceError(place, "a constant is infinite or not a number, as after a division by zero")
