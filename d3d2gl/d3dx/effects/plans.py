"""Plans: a pass's commands as lists of ready calls, so that beginning it or committing a change decides nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from d3d2gl.api.errors import wrong_type
from d3d2gl.d3dx.effects import commands
from d3d2gl.d3dx.effects.commands import MOST_REMEMBERED, Command, CommandMaker
from d3d2gl.d3dx.effects.description import Assignment, Selection, ShaderCode
from d3d2gl.d3dx.effects.parameters import Parameter

Call = Callable[[], object]


def bits_of(parameters: Iterable[Parameter]) -> int:
    return sum({parameter.bit for parameter in parameters})


class Plan:
    """A pass with one choice of its shaders and samplers."""

    def __init__(self, every: list[Command], choosers: list[Parameter], target: Any) -> None:
        self.commands, self._target = every, target
        read = [parameter for each in every for parameter in each.feed.parameters]
        self.parameters = list(dict.fromkeys(choosers + read))
        self.shared = [parameter for parameter in self.parameters if parameter.is_shared]
        self.chooser_bits = bits_of(choosers)
        self.begin = self._calls(every)
        #: The calls for each set of changed parameters that has been committed.
        self.updates: dict[object, list[Call]] = {}

    def update(self, changed: int, after: "Plan | None" = None) -> list[Call]:
        """The calls for these changes, and for whatever differs from the plan that was set before."""
        key = changed if after is None else (changed, after)
        if key not in self.updates:
            if len(self.updates) == MOST_REMEMBERED:
                self.updates.clear()
            done = set((after or self).commands)
            self.updates[key] = self._calls(
                [each for each in self.commands if each not in done or bits_of(each.feed.parameters) & changed]
            )
        return self.updates[key]

    def _calls(self, chosen: list[Command]) -> list[Call]:
        return [self._call(run) for run in _runs(chosen)]

    def _call(self, run: list[Command]) -> Call:
        setter, place, (read, parameters), *_ = run[0]
        assert setter
        if not (method := getattr(self._target, setter.method, None)):
            raise wrong_type("the state manager", f"an object with the method {setter.method}", self._target)
        if window := run[0].window:
            return partial(_set_window, method, place[0], read, run[0].registers, window)
        if count := sum(command.registers for command in run):
            return _constants_call(method, place[0], [command.feed.read for command in run], count)
        if not parameters and not setter.has_fields:  # Those also hold what other passes set.
            return partial(method, *place, read())
        placed = partial(method, *place)
        return lambda: placed(read())


def _continues(command: Command, last: Command) -> bool:
    is_joinable = command.registers and command.setter is last.setter and not (command.window or last.window)
    return bool(is_joinable) and last.place[0] + last.registers == command.place[0]


def _runs(every: list[Command]) -> list[list[Command]]:
    """The commands, with those that fill neighbouring registers together."""
    runs: list[list[Command]] = []
    for command in every:
        if runs and _continues(command, runs[-1][-1]):
            runs[-1].append(command)
        elif command.setter:
            runs.append([command])
    return runs


def _constants_call(method: Callable[..., object], first: int, reads: list[Callable[[], bytes]], count: int) -> Call:
    if len(reads) > 2:
        return lambda: method(first, b"".join([read() for read in reads]), count)
    one, other = reads[0], reads[-1]
    return (lambda: method(first, one(), count)) if len(reads) == 1 else (lambda: method(first, one() + other(), count))


def _set_window(
    method: Callable[..., object], first: int, read: Callable[[], bytes], count: int, window: Callable[[], range]
) -> None:
    data = read()
    if part := range(window().start, min(window().stop, count)):
        width = len(data) // count
        method(first + part.start, data[width * part.start : width * part.stop], len(part))


class Planner:
    """Makes and keeps the plans of one pass."""

    def __init__(self, assignments: Sequence[Assignment], maker: CommandMaker, target: Any) -> None:
        self._assignments, self._maker, self._target = assignments, maker, target
        self._choices = commands.choices(assignments, maker.find)
        self._reads = [choice.read for choice in self._choices if choice.parameters]
        self.choosers = [parameter for choice in self._choices for parameter in choice.parameters]
        self.plans: dict[tuple[object, ...], Plan] = {}
        #: The plan, once it is made, of a pass that chooses nothing.
        self.only_plan: Plan | None = None

    def plan(self) -> Plan:
        """For the parameters as they are. Raises ``OutOfRange``."""
        key = tuple([read() for read in self._reads])
        if key not in self.plans:
            if len(self.plans) == MOST_REMEMBERED:
                self.plans.clear()
            chosen = [choice.read() for choice in self._choices]
            self.plans[key] = Plan(self._maker.commands(self._assignments, chosen), self.choosers, self._target)
            self.only_plan = None if key else self.plans[key]
        return self.plans[key]

    def needs_software(self) -> bool:
        return any(isinstance(value := each.read(), ShaderCode) and value.is_for_software for each in self._choices)

    def possible_commands(self) -> Iterator[Command]:
        """Those of every shader and sampler that the pass could choose, and all its others."""
        yield from self._maker.commands(self._assignments, [None] * len(self._choices))
        for assignment, choice in zip(filter(commands.is_chosen, self._assignments), self._choices, strict=True):
            array = choice.parameters[0] if isinstance(assignment.value, Selection) else None
            offsets = [offset for offset, _ in array.type.leaves(array.offset)] if array else []
            for value in map(array.cell.objects.get, offsets) if array else [choice.read()]:
                yield from self._maker.object_commands(assignment, value)


class SavedStates:
    """A state block of all that some plans set, but for what ``Begin``'s flags leave out."""

    def __init__(self, device: Any, plans: Iterable[Plan], flags: int) -> None:
        self.plans = set(plans)
        device.BeginStateBlock()
        try:
            for setter, place, registers in {(c.setter, c.place, c.registers) for p in self.plans for c in p.commands}:
                if setter and not flags & setter.not_saved_with:
                    # Any valid value does, as the block is captured before it is applied.
                    value = getattr(device, setter.getter)(*place) if setter.getter else setter.placeholder
                    getattr(device, setter.method)(*place, *((value * registers, registers) if registers else (value,)))
        finally:
            self.block = device.EndStateBlock()
