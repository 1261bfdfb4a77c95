"""Turns a pass's assignments into steps: calls of the device, each with the parameters that it depends on."""

import ctypes
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from d3d2gl.api.arguments import state_value
from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.d3dx.effects import conversions, preshader, states
from d3d2gl.d3dx.effects.description import *
from d3d2gl.d3dx.effects.feeds import Feed, Find, Results, fixed, remembered, variable_registers
from d3d2gl.d3dx.effects.parameters import Parameter
from d3d2gl.d3dx.effects.states import Takes
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders import variables
from d3d2gl.d3dx.shaders.names import *

_BANKS = {D3DXRS_BOOL: "B", D3DXRS_INT4: "I", D3DXRS_FLOAT4: "F"}
_STRUCTURES: dict[str, Any] = {"SetLight": D3DLIGHT9, "SetMaterial": D3DMATERIAL9}


class Step(NamedTuple):
    """The call ``method(*place, feed.read())``, which for constants ends in the number of registers."""

    method: str
    place: tuple[int, ...]
    feed: Feed
    registers: int = 0
    window: Callable[[], range] | None = None
    """Which of an array's registers ``SetArrayRange`` leaves to be set."""


def _required(find: Find, assignment: Assignment, path: str) -> Parameter:
    parameter = find(path)
    if parameter is None or not assignment.state.accepts(parameter.type):
        cause = f"{assignment.state.name} is set to {parameter or repr(path) + ', which is no parameter'}"
        raise failure(D3DXERR_INVALIDDATA, f"the effect is damaged: {cause}")
    return parameter


def source_of(assignment: Assignment, find: Find) -> tuple[Feed, Type]:
    """A feed of the parameter that a reference or selection means, and that parameter's type."""
    value: Any = assignment.value
    parameter = _required(find, assignment, value.path)
    if isinstance(value, Reference):
        return Feed(lambda: parameter, (parameter,)), parameter.type
    position = Results(value.position, find).numbers(1)

    def select() -> Parameter:
        index = conversions.whole(position.read()[0])
        if element := parameter.element(0 if index == -1 else index):  # Effects rely on that for `count - 1`.
            return element
        cause = failure(E_FAIL, f"{assignment.state.name} is set to element {index} of {parameter}")
        raise OutOfRange(cause.hresult, cause.message)

    return remembered((parameter, *position.parameters), select), parameter.type.element


def object_feed(assignment: Assignment, find: Find) -> Feed:
    """The texture, ``ShaderCode`` or ``SamplerBlock`` that a state is set to."""
    if not isinstance(assignment.value, (Reference, Selection)):
        return fixed(assignment.value)
    (read, parameters), _ = source_of(assignment, find)
    if isinstance(assignment.value, Selection):
        return Feed(lambda: read().object, parameters)
    return _object_of(parameters[0])


def _object_of(parameter: Parameter) -> Feed:
    return Feed(partial(parameter.cell.objects.get, parameter.offset), (parameter,))


def is_chosen(assignment: Assignment) -> bool:
    """Shaders and samplers bring steps of their own."""
    return assignment.state.takes in (Takes.VERTEX_SHADER, Takes.PIXEL_SHADER, Takes.SAMPLER)


def choices(assignments: Iterable[Assignment], find: Find) -> list[Feed]:
    """A feed for each shader and sampler of a pass. The pass's steps depend on what these give."""
    return [object_feed(each, find) for each in assignments if is_chosen(each)]


def shader_functions(assignments: Iterable[Assignment], find: Find) -> tuple[bytes | None, bytes | None]:
    shaders = {each.state.takes: object_feed(each, find).read() for each in assignments if each.type.base in SHADERS}
    vertex, pixel = (shaders.get(stage) for stage in (Takes.VERTEX_SHADER, Takes.PIXEL_SHADER))
    return vertex and vertex.code, pixel and pixel.code


class StepMaker:
    """Makes the steps of one effect."""

    def __init__(self, find: Find, create_shader: Callable[[ShaderCode], Any], skipped: frozenset[str]) -> None:
        self.find, self._create_shader, self._skipped = find, create_shader, skipped
        self.array_ranges: dict[str, range] = {}
        self._shader_steps: dict[tuple[ShaderCode, str], list[Step]] = {}
        self._pass_steps: dict[int, Step] = {}
        # A pass sets a whole light or material. What it does not name is as the effect last set it.
        self._structures: dict[tuple[str, int], bytearray] = {}

    def forget_shaders(self) -> None:
        self._shader_steps.clear()

    def steps(self, assignments: Sequence[Assignment], chosen: Iterable[Any]) -> list[Step]:
        """``chosen`` has the values of the pass's ``choices``. Of steps that set one state, the last stays."""
        steps: list[Step] = []
        fields: dict[tuple[str, int], list[Assignment]] = {}
        remaining = iter(chosen)
        for assignment in assignments:
            if is_chosen(assignment):
                steps += self.object_steps(assignment, next(remaining))
            elif assignment.state.method in _STRUCTURES:
                fields.setdefault((assignment.state.method, assignment.slot), []).append(assignment)
            else:
                steps.append(self._kept(assignment, self._state_step, assignment, assignment.slot))
        steps += [self._kept(each[0], self._structure_step, *key, each) for key, each in fields.items()]
        last = {(step.method, step.place, step.registers): step for step in steps}
        return [step for step in steps if last[step.method, step.place, step.registers] is step]

    def _kept(self, assignment: Assignment, make: Callable[..., Step], *values: Any) -> Step:
        """The plans of a pass have the same objects for the steps that they have in common."""
        if id(assignment) not in self._pass_steps:
            self._pass_steps[id(assignment)] = make(*values)
        return self._pass_steps[id(assignment)]

    def object_steps(self, assignment: Assignment, value: Any) -> list[Step]:
        if assignment.state.takes is Takes.SAMPLER:
            return self._sampler_steps(value, assignment.slot)
        method = assignment.state.method
        if value is None:
            return [Step(method, (), fixed(None))]
        if (value, method) not in self._shader_steps:
            self._shader_steps[value, method] = list(self._new_shader_steps(value, method))
        return self._shader_steps[value, method]

    def _sampler_steps(self, block: SamplerBlock | None, slot: int) -> list[Step]:
        return [self._state_step(assignment, slot) for assignment in (block.assignments if block else ())]

    def _new_shader_steps(self, shader: ShaderCode, method: str) -> Iterator[Step]:
        yield Step(method, (), Feed(partial(self._create_shader, shader)))
        comments = preshader.leading_comments(shader.code)
        table = variables.read_table(comments[b"CTAB"]).variables if b"CTAB" in comments else []
        runs = list(Results(preshader.decode(comments[b"PRES"]), self.find).registers()) if b"PRES" in comments else []
        windows = {}
        for variable in table:
            if variable.name in self._skipped:
                continue
            parameter = self.find(variable.name.partition("+")[0])
            if variable.register_set == D3DXRS_SAMPLER:
                first = D3DVERTEXTEXTURESAMPLER0 if method == "SetVertexShader" else 0
                yield from self._samplers_of(variable, parameter, first) if parameter else ()
            elif variable.first_register + variable.register_count > states.MAX_REGISTERS:
                raise failure(D3DXERR_INVALIDDATA, f"a shader is damaged: {variable.name} lies beyond its registers")
            elif parameter or variable.default:
                runs.append(variable_registers(variable, parameter))
                if variable.name in self.array_ranges:
                    windows[runs[-1]] = self._window(variable)
        for run in sorted(runs, key=lambda run: run[:2]):
            if run.size:
                name = f"{method}Constant{_BANKS[run.register_set]}"
                yield Step(name, (run.first,), run.feed, run.size, windows.get(run))

    def _window(self, variable: variables.Variable) -> Callable[[], range]:
        ranges, each = self.array_ranges, variable.type.element.register_counts[variable.register_set]
        return lambda: range(each * ranges[variable.name].start, each * ranges[variable.name].stop)

    def _samplers_of(self, variable: variables.Variable, parameter: Parameter, first: int) -> Iterator[Step]:
        offsets = [at for at, leaf in parameter.type.leaves(parameter.offset) if leaf.base in SAMPLERS]
        # Direct3D 10's texture.Sample(sampler, ...) is compiled to a sampler with the name "sampler+texture".
        texture = self.find(variable.name.partition("+")[2])
        for slot, offset in enumerate(offsets[: variable.register_count], first + variable.first_register):
            # The step with no method only says that the sampler is used, which one without states is too.
            yield Step("", (slot,), Feed(lambda: None, (parameter,)))
            yield from self._sampler_steps(parameter.cell.objects.get(offset), slot)
            if texture and texture.type.base in TEXTURES:
                yield Step("SetTexture", (slot,), _object_of(texture))

    def _state_step(self, assignment: Assignment, slot: int) -> Step:
        state = assignment.state
        if state.takes is Takes.TEXTURE:
            return Step(state.method, (slot,), object_feed(assignment, self.find))
        feed, kind = self._argument_feed(assignment)
        if state.takes is Takes.REGISTERS:
            return Step(state.method, (slot,), feed, states.register_count(state, kind))
        places: dict[str, tuple[int, ...]] = {
            "SetRenderState": (state.number,),
            "SetTextureStageState": (slot, state.number),
            "SetSamplerState": (slot, state.number),
            "SetTransform": (state.number + slot,),
            "LightEnable": (slot,),
        }
        return Step(state.method, places.get(state.method, ()), feed)

    def _argument_feed(self, assignment: Assignment) -> tuple[Feed, Type]:
        state, _, kind, value = assignment
        if isinstance(value, bytes):
            numbers = fixed(kind.layout.unpack(value))
        elif isinstance(value, preshader.Preshader):
            numbers = Results(value, self.find).numbers(kind.size // 4)
        else:
            source, kind = source_of(assignment, self.find)
            numbers = Feed(lambda: kind.layout.unpack(source.read().data), source.parameters)
        return remembered(numbers.parameters, lambda: _for_device(state, kind, numbers.read())), kind

    def _structure_step(self, method: str, slot: int, assignments: list[Assignment]) -> Step:
        structure = _STRUCTURES[method]
        blank = D3DLIGHT9(Type=D3DLIGHT_DIRECTIONAL) if structure is D3DLIGHT9 else structure()
        data = self._structures.setdefault((method, slot), bytearray(blank))
        fields = [(assignment.state.number, self._argument_feed(assignment)[0]) for assignment in assignments]

        def read() -> ctypes.Structure:
            for offset, feed in fields:
                value = feed.read()
                value = value.to_bytes(4, "little") if isinstance(value, int) else value
                data[offset : offset + len(value)] = value
            return structure.from_buffer_copy(data)  # type: ignore[no-any-return]

        parameters = tuple(parameter for _, feed in fields for parameter in feed.parameters)
        return Step(method, (slot,) if structure is D3DLIGHT9 else (), Feed(read, parameters))


def _for_device(state: states.State, kind: Type, numbers: Sequence[float]) -> Any:
    value: Any = states.argument(state, kind, numbers)
    if state.method == "SetTransform":
        return D3DMATRIX.from_buffer_copy(value)
    # A state manager gets a state as the DWORD that it is in C.
    return state_value(value, state.name) if state.takes is Takes.FLOAT and state.method != "SetNPatchMode" else value
