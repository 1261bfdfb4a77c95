"""Decides which branches stay."""

from d3d2gl.hlsl.ir import Block, Branch, Code, Instruction, Loop, Operand, Value, instructions, is_flag, unsigned
from d3d2gl.hlsl.operations import Op

MAX_BRANCH_DEPTH = 24
_WORTH_A_BRANCH = 12
"""Instructions. Fewer run faster than the test would."""


def flatten_branches(code: Code) -> bool:
    """Runs both sides of each branch that would save little, or that would cut pixels off from their neighbours."""
    if has_flow := not all(isinstance(item, Instruction) for item in code.block):
        code.block = _flattened(code.block, None, 0, _varying_values(code.block))
    return has_flow


def _varying_values(block: Block) -> set[Value]:
    """Those that may differ between neighbouring pixels."""
    varying: set[Value] = set()
    for instruction in instructions(block):
        varying.update(value for value in instruction.results if any(_varies(x, varying) for x in value.operands))
    return varying


def _varies(operand: Operand, varying: set[Value]) -> bool:
    return isinstance(operand, Value) and (
        unsigned(operand).op in (Op.INPUT, Op.CARRIED) or unsigned(operand) in varying
    )


def _flattened(block: Block, within: Branch | Loop | None, depth: int, varying: set[Value]) -> Block:
    result: Block = []
    for item in block:
        item.within = within
        if isinstance(item, Loop):
            item.body = _flattened(item.body, item, depth, varying)
            for variable in item.variables:
                variable.within = item
        elif isinstance(item, Branch):
            if depth == MAX_BRANCH_DEPTH or not _is_worth_keeping(item, varying):
                result += _flattened(item.if_true + item.if_false, within, depth, varying)
                continue
            item.if_true = _flattened(item.if_true, item, depth + 1, varying)
            item.if_false = _flattened(item.if_false, item, depth + 1, varying)
        result.append(item)
    return result


def _is_worth_keeping(branch: Branch, varying: set[Value]) -> bool:
    sides = branch.if_true + branch.if_false
    ops = [instruction.op for instruction in instructions(sides)]
    if _varies(branch.condition, varying) and any(op.needs_neighbours for op in ops):
        return False
    is_costly = len(ops) >= _WORTH_A_BRANCH or any(isinstance(item, Loop) for item in sides)
    return is_costly or branch.hint == "branch" or is_flag(branch.condition)
