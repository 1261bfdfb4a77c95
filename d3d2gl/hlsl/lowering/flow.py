"""Keeps each variable's value while the code is lowered, and merges values where paths of control meet.

A jump does not transfer control. It notes its condition and the values at that point, and the code after it is lowered
as if it had not been taken. Where the jump lands, ``cmp`` instructions choose between the two. So the same method
serves models with and without flow control.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from d3d2gl.hlsl import ir
from d3d2gl.hlsl.builder import Builder
from d3d2gl.hlsl.checked import SideEffects, Variable
from d3d2gl.hlsl.ir import Components, Operand, Value

Snapshot = dict[Variable, Components]


@dataclass(eq=False)
class Region:
    """Code at whose end a ``return``, ``break`` or ``continue`` lands."""

    keyword: str
    variables: list[Variable]
    """Those that may differ between the ways through it."""
    returned: Variable | None = None
    """A loop that is not unrolled can only be left by ``break``. A ``return`` sets this first."""


@dataclass(eq=False)
class Exit:
    region: Region
    condition: Operand
    """Relative to the innermost open branch. An earlier exit goes first."""
    values: Snapshot


class Flow:
    def __init__(self, builder: Builder) -> None:
        self.builder = builder
        self.values: Snapshot = {}
        self.hidden: list[Variable] = []
        """The compiler's own variables, which any code may change."""
        self.is_reachable = True
        self.guards = 0
        """How many tests, whose outcomes are not known, decide whether the current code matters."""
        self.exits: list[Exit] = []
        self.regions: list[Region] = []
        self._written: dict[SideEffects, list[Variable]] = {}

    def first_value(self, variable: Variable) -> Components:
        """Of a variable that has not been assigned to."""
        return (0.0,) * variable.type.size

    def read(self, variable: Variable) -> Components:
        if variable not in self.values:
            self.values[variable] = self.first_value(variable)
        return self.values[variable]

    def written_by(self, effects: SideEffects) -> list[Variable]:
        if effects not in self._written:
            self._written[effects] = effects.variables()
        return self._written[effects] + self.hidden

    def snapshot(self, variables: list[Variable]) -> Snapshot:
        self.builder.spend(len(variables) // 16)
        return {variable: self.read(variable) for variable in variables}

    def _merge(self, condition: Operand, if_true: Snapshot) -> None:
        """The current values stay where the condition is false."""
        for variable, values in if_true.items():
            current = self.values[variable]
            self.values[variable] = self.builder.select(condition, values, current) if self.is_reachable else values
        self.is_reachable = True

    def jump(self, keyword: str, condition: Operand = 1.0) -> None:
        region = next(each for each in reversed(self.regions) if each.keyword == keyword or each.returned)
        values = self.snapshot(region.variables)
        if region.returned and keyword == "return":
            values[region.returned] = (1.0,)
        self.exits.append(Exit(region, condition, values))
        self.is_reachable = condition != 1.0

    @contextlib.contextmanager
    def region(self, region: Region) -> Iterator[None]:
        start = len(self.exits)
        self.regions.append(region)
        yield
        self.regions.pop()
        exits = self.exits[start:]
        self.exits[start:] = outer = [each for each in exits if each.region is not region]
        taken: Operand = 0.0
        for each in exits if outer else ():
            if each.region is region:
                taken = self.builder.choose(taken, 1.0, each.condition)
            else:
                each.condition = self.builder.choose(taken, 0.0, each.condition)
        for each in reversed(exits):
            if each.region is region:
                self._merge(each.condition, each.values)

    def branch(
        self, condition: Value, sides: list[Callable[[], None]], variables: list[Variable], hint: str | None
    ) -> None:
        """Lowers the code for a true and for a false condition, and merges what they leave."""
        builder, before = self.builder, self.snapshot(variables)
        branch = ir.Branch(condition, hint, builder.within)
        is_real = hint != "flatten" and (builder.target.has_branches or ir.is_flag(condition))
        ends: list[Snapshot | None] = []
        starts = []
        self.guards += 1
        for lower, block in zip(sides, (branch.if_true, branch.if_false), strict=True):
            starts.append(len(self.exits))
            self.values |= before
            self.is_reachable = True
            with builder.inside(branch, block) if is_real else contextlib.nullcontext():
                lower()
            ends.append(self.snapshot(variables) if self.is_reachable else None)
        self.guards -= 1
        builder.block += [branch] if is_real else []
        for each in self.exits[starts[0] : starts[1]]:
            each.condition = builder.choose(condition, each.condition, 0.0)
        for each in self.exits[starts[1] :]:
            each.condition = builder.choose(condition, 0.0, each.condition)
        self.combine_exits(starts[0])
        if ends[0] is not None:
            self._merge(condition, ends[0])

    def combine_exits(self, first: int) -> None:
        """Makes one of each run of exits to the same place, so that their values need not all be kept."""
        combined = self.exits[first : first + 1]
        for each in self.exits[first + 1 :]:
            if each.region is not (earlier := combined[-1]).region:
                combined.append(each)
                continue
            was_taken, select = earlier.condition, self.builder.select
            values = {key: select(was_taken, earlier.values[key], each.values[key]) for key in each.values}
            combined[-1] = Exit(each.region, self.builder.choose(was_taken, 1.0, each.condition), values)
        self.exits[first:] = combined

    def unless_left(self, first_exit: int) -> contextlib.AbstractContextManager[None]:
        """Lets the hardware skip the code that follows, if one of the exits from this one on was taken."""
        builder = self.builder
        stays: Operand = 1.0
        for each in reversed(self.exits[first_exit:]) if builder.target.has_branches else ():
            stays = builder.choose(each.condition, 0.0, stays)
        if not isinstance(stays, Value):
            return contextlib.nullcontext()
        builder.block.append(branch := ir.Branch(stays, None, builder.within))
        return builder.inside(branch, branch.if_true)
