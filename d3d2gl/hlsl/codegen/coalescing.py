"""Lets values share a register, where that makes a copy vanish or keeps a step in one piece."""

from dataclasses import dataclass, field

from d3d2gl.bytecode.form import Bank, Register
from d3d2gl.hlsl.codegen.lines import UNSHARED_SOURCES
from d3d2gl.hlsl.codegen.steps import Gathered, Step, is_temporary
from d3d2gl.hlsl.ir import Operand, Value
from d3d2gl.hlsl.operations import Op

_MAX_WEB = 64
"""Values. Trying to join two webs takes the product of their sizes."""


@dataclass(slots=True, eq=False)
class _Web:
    """Values that share a register. Those in one component follow each other, or are equal."""

    values: list[Value]
    rivals: list[Value] = field(default_factory=list)
    """Values that must lie in another register."""


def coalesce(steps: list[Step]) -> dict[Value, Register]:
    """A temporary for each value. There is no end of these; allocation maps them to real ones."""
    webs = _Webs(steps)
    for step in steps:
        for index in UNSHARED_SOURCES.get(step.name, ()):
            webs.keep_apart(step.results[0], step.sources[index][0].value)
    for step in reversed(steps):
        if step.name == "mov" and step.is_vector and not step.saturates:
            for result, (value, modifier, _) in zip(step.results, step.sources[0], strict=True):
                if isinstance(value, Value) and not modifier and value.component == result.component:
                    webs.join(result, value)
    for step in steps:
        for source in step.sources if step.is_vector else ():
            firsts: dict[int, Operand] = {}
            for value, modifier, _ in source:
                if value in webs.of:
                    webs.join(firsts.setdefault(modifier, value), value)
    registers = {web: Register(Bank.TEMP, number) for number, web in enumerate(dict.fromkeys(webs.of.values()))}
    return {value: registers[web] for value, web in webs.of.items() if isinstance(value, Value)}


class _Webs:
    def __init__(self, steps: list[Step]) -> None:
        self.of: dict[Operand, _Web] = {}
        self._lives = _lives(steps)
        self._originals: dict[Value, Operand] = {}
        for step in steps:
            if not step.results or step.results[0] in self.of or not is_temporary(first := step.results[0]):
                continue
            web = _Web(list(first.home.values if isinstance(first.home, Gathered) and step.is_pinned else step.results))
            self.of |= dict.fromkeys(web.values, web)
        for step in steps:
            if step.name == "mov" and step.is_vector and step.is_pinned and not step.saturates:
                pairs = zip(step.results, step.sources[0], strict=True)
                self._originals |= {result: term.value for result, term in pairs if not term.modifier}

    def keep_apart(self, a: Operand, b: Operand) -> None:
        for one, other in ((a, b), (b, a)):
            if one in self.of and other in self.of and isinstance(other, Value):
                self.of[one].rivals.append(other)

    def join(self, a: Operand, b: Operand) -> None:
        first, second = self.of.get(a), self.of.get(b)
        if not first or not second or first is second or len(first.values) + len(second.values) > _MAX_WEB:
            return
        if any(self.of[rival] is second for rival in first.rivals):
            return
        if any(x.component == y.component and self._clash(x, y) for x in first.values for y in second.values):
            return
        first.values += second.values
        first.rivals += second.rivals
        self.of |= dict.fromkeys(second.values, first)

    def _clash(self, a: Value, b: Value) -> bool:
        if self._originals.get(a, a) is self._originals.get(b, b):
            return False
        return any(start <= last and first <= end for start, end in self._lives[a] for first, last in self._lives[b])


def _lives(steps: list[Step]) -> dict[Operand, list[list[int]]]:
    """The spans of time in which each value must be kept. Step n reads at 2n, and writes at 2n + 1.

    A loop's variable is free between its last use and its next value, which can therefore be computed in its place.
    """
    lives: dict[Operand, list[list[int]]] = {}
    loops: list[tuple[int, set[Operand], list[list[int]]]] = []

    def read(value: Operand, time: int) -> None:
        if value in lives:
            span = lives[value][-1]
            span[1] = max(span[1], time)
            for start, variables, outsiders in loops:
                if span[0] < start and value not in variables:  # The next round needs it again.
                    outsiders.append(span)
                    break

    for position, step in enumerate(steps):
        time = 2 * position
        may_split = step.is_vector and len(step.results) > 1
        for source in step.sources:
            for index, (value, _, address) in enumerate(source):
                # If the step is split, one part may write a component before another has read it.
                crosses = may_split and isinstance(value, Value) and value.component != step.results[index].component
                read(*((address.value, time + may_split) if address else (value, time + crosses)))
        for value in step.variables:
            read(value, time)
        for value in step.results:
            if value not in lives or value.op is Op.CARRIED:
                lives.setdefault(value, []).append([time + 1, time + 1])
            lives[value][-1][1] = time + 1
        if step.name == "rep":
            loops.append((time, set(step.variables), []))
        elif step.name == "endrep":
            for span in loops.pop()[2]:
                span[1] = time
    return lives
