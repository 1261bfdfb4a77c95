"""Plans: a pass's steps as lists of ready calls, so that beginning it or committing a change decides nothing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from d3d2gl.api.errors import wrong_type
from d3d2gl.api.names import *
from d3d2gl.d3dx.effects import steps
from d3d2gl.d3dx.effects.description import Assignment, Selection, ShaderCode
from d3d2gl.d3dx.effects.names import D3DXFX_DONOTSAVESAMPLERSTATE, D3DXFX_DONOTSAVESHADERSTATE
from d3d2gl.d3dx.effects.parameters import Parameter
from d3d2gl.d3dx.effects.steps import Step, StepMaker

Call = Callable[[], object]

_MOST_REMEMBERED = 256
_PLACEHOLDERS: dict[str, object] = {
    "SetVertexShader": None,
    "SetPixelShader": None,
    "SetTexture": None,
    "SetTransform": D3DMATRIX(),
    "SetMaterial": D3DMATERIAL9(),
    "SetLight": D3DLIGHT9(Type=D3DLIGHT_DIRECTIONAL),
    "SetFVF": D3DFVF_XYZ,
    "LightEnable": False,
}


def bits_of(parameters: Iterable[Parameter]) -> int:
    return sum({parameter.bit for parameter in parameters})


class Plan:
    """A pass with one choice of its shaders and samplers."""

    def __init__(self, all_steps: list[Step], choosers: list[Parameter], target: Any) -> None:
        self.steps, self._target = all_steps, target
        self.parameters = list(dict.fromkeys(choosers + [each for step in all_steps for each in step.feed.parameters]))
        self.shared = [parameter for parameter in self.parameters if parameter.is_shared]
        self.chooser_bits = bits_of(choosers)
        self.begin = self._calls(all_steps)
        #: The calls for each set of changed parameters that has been committed.
        self.updates: dict[object, list[Call]] = {}

    def update(self, changed: int, after: "Plan | None" = None) -> list[Call]:
        """The calls for these changes, and for whatever differs from the plan that was set before."""
        key = changed if after is None else (changed, after)
        if key not in self.updates:
            if len(self.updates) == _MOST_REMEMBERED:
                self.updates.clear()
            done = set((after or self).steps)
            self.updates[key] = self._calls(
                [s for s in self.steps if s not in done or bits_of(s.feed.parameters) & changed]
            )
        return self.updates[key]

    def _calls(self, chosen: list[Step]) -> list[Call]:
        return [self._call(run) for run in _runs(chosen)]

    def _call(self, run: list[Step]) -> Call:
        name, place, (read, parameters), *_ = run[0]
        if not (method := getattr(self._target, name, None)):
            raise wrong_type("the state manager", f"an object with the method {name}", self._target)
        if window := run[0].window:
            return partial(_set_window, method, place[0], read, run[0].registers, window)
        if count := sum(step.registers for step in run):
            return _constants_call(method, place[0], [step.feed.read for step in run], count)
        if not parameters and name not in ("SetLight", "SetMaterial"):  # Those also hold what other passes set.
            return partial(method, *place, read())
        placed = partial(method, *place)
        return lambda: placed(read())


def _runs(all_steps: list[Step]) -> list[list[Step]]:
    """The steps, with those that fill neighbouring registers together."""
    runs: list[list[Step]] = []
    for step in all_steps:
        last = runs[-1][-1] if runs and step.registers and not step.window else None
        if last and not last.window and last.method == step.method and last.place[0] + last.registers == step.place[0]:
            runs[-1].append(step)
        elif step.method:
            runs.append([step])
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

    def __init__(self, assignments: Sequence[Assignment], maker: StepMaker, target: Any) -> None:
        self._assignments, self._maker, self._target = assignments, maker, target
        self._choices = steps.choices(assignments, maker.find)
        self._reads = [choice.read for choice in self._choices if choice.parameters]
        self.choosers = [parameter for choice in self._choices for parameter in choice.parameters]
        self.plans: dict[tuple[object, ...], Plan] = {}
        #: The plan, once it is made, of a pass that chooses nothing.
        self.only_plan: Plan | None = None

    def plan(self) -> Plan:
        """For the parameters as they are. Raises ``OutOfRange``."""
        key = tuple([read() for read in self._reads])
        if key not in self.plans:
            if len(self.plans) == _MOST_REMEMBERED:
                self.plans.clear()
            chosen = [choice.read() for choice in self._choices]
            self.plans[key] = Plan(self._maker.steps(self._assignments, chosen), self.choosers, self._target)
            self.only_plan = None if key else self.plans[key]
        return self.plans[key]

    def needs_software(self) -> bool:
        return any(isinstance(value := each.read(), ShaderCode) and value.is_for_software for each in self._choices)

    def possible_steps(self) -> Iterator[Step]:
        """Those of every shader and sampler that the pass could choose, and all its others."""
        yield from self._maker.steps(self._assignments, [None] * len(self._choices))
        for assignment, choice in zip(filter(steps.is_chosen, self._assignments), self._choices, strict=True):
            array = choice.parameters[0] if isinstance(assignment.value, Selection) else None
            offsets = [offset for offset, _ in array.type.leaves(array.offset)] if array else []
            for value in map(array.cell.objects.get, offsets) if array else [choice.read()]:
                yield from self._maker.object_steps(assignment, value)


class SavedStates:
    """A state block of all that some plans set, but for what ``Begin``'s flags leave out."""

    def __init__(self, device: Any, plans: Iterable[Plan], flags: int) -> None:
        self.plans = set(plans)
        device.BeginStateBlock()
        try:
            for method, place, registers in {(s.method, s.place, s.registers) for p in self.plans for s in p.steps}:
                if method and not flags & _flag_against(method):
                    getattr(device, method)(*place, *_placeholder(device, method, place, registers))
        finally:
            self.block = device.EndStateBlock()


def _placeholder(device: Any, method: str, place: tuple[int, ...], registers: int) -> tuple[object, ...]:
    """Any valid value does to record a state with, as the block is captured before it is applied."""
    if registers:
        return bytes((4 if method.endswith("B") else 16) * registers), registers
    return (_PLACEHOLDERS[method] if method in _PLACEHOLDERS else getattr(device, f"G{method[1:]}")(*place),)


def _flag_against(method: str) -> int:
    if method == "SetSamplerState":
        return D3DXFX_DONOTSAVESAMPLERSTATE
    return D3DXFX_DONOTSAVESHADERSTATE if "Shader" in method else 0
