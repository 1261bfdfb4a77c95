"""Runs preshaders: as generated Python for an effect's constants and states, and in numpy for texels."""

import math
import struct
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from d3d2gl.d3dx.effects.operations import OPERATIONS, noise, pick
from d3d2gl.d3dx.effects.preshader import LEAVES, Preshader

_GLOBALS = vars(math) | {"noise": noise, "pick": pick}


def evaluate(graph: Preshader, roots: Sequence[int], leaves: Mapping[str, Any]) -> list[Any]:
    """The values of these nodes. ``leaves`` has the constants and inputs by offset, as numbers or arrays."""
    order = graph.needed_for(roots)
    last_uses = {used: n for n in order if graph.nodes[n][0] not in LEAVES for used in graph.nodes[n][1:]}
    last_uses.update(dict.fromkeys(roots, -1))
    values: dict[int, Any] = {}
    with np.errstate(all="ignore"):
        for number in order:
            name, *operands = graph.nodes[number]
            if name in LEAVES:
                values[number] = operands[0] if name == "literal" else leaves[name][operands[0]]
                continue
            values[number] = OPERATIONS[name].on_arrays(*(values[operand] for operand in operands))
            for operand in operands:
                if last_uses[operand] == number:
                    values.pop(operand, None)
    return [values[root] for root in roots]


def as_function(
    graph: Preshader, roots: Sequence[int], positions: Mapping[int, int], precision: str
) -> Callable[[Sequence[float]], bytes]:
    """A function from constants to these nodes, packed as ``f`` or ``d``. ``positions`` says where each constant is."""
    lines = ["def compute(constants):"]
    for number in graph.needed_for(roots):
        name, *operands = graph.nodes[number]
        if name in LEAVES:
            is_given = name == "constant" and operands[0] in positions
            fixed = operands[0] if name == "literal" else 0.0
            value = f"constants[{positions[operands[0]]}]" if is_given else repr(float(fixed))
        else:
            variables = [f"n{operand}" for operand in operands]
            value = OPERATIONS[name].python.format(*variables, all=", ".join(variables))
        lines.append(f"n{number} = {value}")
    lines.append(f"return pack({', '.join(f'n{root}' for root in roots)})")
    namespace = _GLOBALS | {"pack": struct.Struct(f"<{len(roots)}{precision}").pack}
    exec("\n ".join(lines), namespace)  # The text has only numbers from the file, and names from the table.
    compute: Callable[[Sequence[float]], bytes] = namespace["compute"]

    def run(constants: Sequence[float]) -> bytes:
        try:
            return compute(constants)
        except (ArithmeticError, ValueError):  # Python refuses what gives an infinity or NaN.
            given = _ZeroByDefault({offset: constants[position] for offset, position in positions.items()})
            results = evaluate(graph, roots, {"constant": given, "input": _ZeroByDefault()})
            with np.errstate(all="ignore"):
                return np.array(results, "f8").astype(precision).tobytes()

    return run


class _ZeroByDefault(dict[int, float]):
    def __missing__(self, _offset: int) -> float:
        return 0.0
