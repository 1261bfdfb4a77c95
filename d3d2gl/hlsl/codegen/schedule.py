"""Lays the intermediate form out in a line, and gives each value a component of a temporary register."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from d3d2gl.bytecode.form import Bank, Register
from d3d2gl.hlsl.ir import MAX_ROUNDS, Block, Branch, Instruction, Loop, Operand, Value, unsigned


class Step(NamedTuple):
    """An IR instruction, or ``if``, ``else``, ``endif``, ``rep``, ``break``, ``endrep``, ``copy`` or ``end``."""

    op: str
    reads: Sequence[Operand] = ()
    instruction: Instruction | None = None
    """Where the results go. ``copy`` writes its reads to a loop's variables."""


def steps(block: Block) -> Iterator[Step]:
    for item in block:
        if isinstance(item, Instruction):
            yield Step(item.op, [operand for value in item.results for operand in value.operands], item)
        elif isinstance(item, Branch):
            yield Step("if", [item.condition])
            yield from steps(item.if_true)
            yield from [Step("else"), *steps(item.if_false)] if item.if_false else []
            yield Step("endif")
        else:
            yield from _loop_steps(item)


def _loop_steps(loop: Loop) -> Iterator[Step]:
    counts = [loop.count] if isinstance(loop.count, Value) or loop.count <= MAX_ROUNDS else [float(MAX_ROUNDS)] * 2
    yield from (Step("copy", [value.operands[0] for value in each.results], each) for each in loop.variables)
    for count in counts:
        yield Step("rep", [count])
        yield from [Step("break", [loop.goes_on])] if isinstance(loop.goes_on, Value) else []
    yield from steps(loop.body)
    yield from (Step("copy", [value.operands[1] for value in each.results], each) for each in loop.variables)
    yield from (Step("endrep", [value for each in loop.variables for value in each.results]) for _ in counts)


def allocate_temporaries(code: list[Step]) -> int:
    """A linear scan, by components. Returns how many registers it took.

    A result never shares a component with its own operands, so a step may take several instructions.
    """
    dying: dict[int, list[Value]] = {}
    for value, position in _last_uses(code).items():
        dying.setdefault(position, []).append(value)
    free: list[list[int]] = []
    for position, (_, _, instruction) in enumerate(code):
        if instruction and not instruction.register:
            needed = 4 if instruction.is_whole else len(instruction.results)
            number = next((n for n, components in enumerate(free) if len(components) >= needed), len(free))
            free += [[0, 1, 2, 3]] if number == len(free) else []
            instruction.register = Register(Bank.TEMP, number)
            for value in instruction.results:
                value.component = value.component if instruction.is_whole else min(free[number])
                free[number].remove(value.component)
        for value in dying.get(position, ()):
            assert value.home.register
            free[value.home.register.number].append(value.component)
    return len(free)


def _last_uses(code: list[Step]) -> dict[Value, int]:
    """A value from before a loop that is read within it lasts until the loop ends."""
    born: dict[Value, int] = {}
    last: dict[Value, int] = {}
    loops: list[tuple[int, list[Value]]] = []
    for position, (op, reads, instruction) in enumerate(code):
        for operand in reads:
            if isinstance(operand, Value) and (value := unsigned(operand)) in born:
                last[value] = position
                for start, outsiders in loops:
                    if born[value] < start:
                        outsiders.append(value)
                        break
        for value in instruction.results if instruction else ():
            born.setdefault(value, position)
            last[value] = position
        if op == "rep":
            loops.append((position, []))
        elif op == "endrep":
            last |= dict.fromkeys(loops.pop()[1], position)
    return last
