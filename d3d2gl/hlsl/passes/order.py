"""Reorders instructions, for a shader that is short of temporaries."""

from d3d2gl.hlsl.ir import Branch, Code, Instruction, Loop, Value, operands_of

_Item = Instruction | Branch | Loop


def shorten_lives(code: Code) -> bool:
    """Computes each value just before it is needed, and the deepest operand first, where source computes many ahead."""
    feeders: dict[_Item, list[_Item]] = {}
    depths: dict[_Item, int] = {}

    def makers(operands: list[Value | float]) -> list[_Item]:
        found: dict[_Item, None] = {}
        for operand in operands:
            if isinstance(operand, Value) and isinstance(operand.home, Instruction):
                maker: _Item = operand.home
                while maker.within:
                    maker = maker.within
                found |= {maker: None} if maker in depths else {}
        return sorted(found, key=depths.__getitem__)

    for item in code.block:
        feeders[item] = makers(operands_of(item))
        depths[item] = 1 + max(map(depths.__getitem__, feeders[item]), default=0)
    ordered: dict[_Item, None] = {}
    pending = makers(code.results())
    while pending:
        if waiting := [each for each in feeders[pending[-1]] if each not in ordered]:
            pending += waiting
        else:
            ordered[pending.pop()] = None
    code.block = list(ordered)
    return False
