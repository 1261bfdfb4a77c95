"""Finds what the results depend on, and removes the rest."""

from collections.abc import Iterable

from d3d2gl.hlsl.ir import Block, Branch, Code, Instruction, Loop, Operand, Value, instructions, unsigned
from d3d2gl.hlsl.uniforms import Slot


def remove_unused(code: Code) -> bool:
    for instruction in instructions(code.block):
        for value in instruction.results:
            value.uses = 0
    mark_used(code.results())
    code.block = without_unused(code.block)
    return False


def mark_used(results: Iterable[Operand]) -> None:
    """Counts the uses of each value that the results depend on, and the registers that each uniform needs."""
    pending = list(results)
    entered: set[Branch | Loop] = set()
    while pending:
        if not isinstance(operand := pending.pop(), Value):
            continue
        value = unsigned(operand)
        value.uses += 1
        if value.uses > 1:
            continue
        pending += value.operands
        home = value.home
        if isinstance(home, Instruction):
            construct = home.within
            while construct and construct not in entered:
                entered.add(construct)
                pending += (
                    [construct.condition] if isinstance(construct, Branch) else [construct.count, construct.goes_on]
                )
                construct = construct.within
            home = home.span[1] if home.span else home
        if isinstance(home, Slot):
            home.is_read = True
            home.storage.count = max(home.storage.count, home.offset + 1)


def without_unused(block: Block) -> Block:
    kept: Block = []
    for item in block:
        if isinstance(item, Instruction):
            item.results = [value for value in item.results if value.uses]
            is_used = bool(item.results)
        elif isinstance(item, Branch):
            item.if_true, item.if_false = without_unused(item.if_true), without_unused(item.if_false)
            is_used = bool(item.if_true or item.if_false)
        else:
            item.body = without_unused(item.body)
            item.variables = list(instructions(without_unused([*item.variables])))
            is_used = bool(item.body or item.variables)
        kept += [item] if is_used else []
    return kept
