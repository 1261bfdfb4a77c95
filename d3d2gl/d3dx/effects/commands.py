"""Turns a pass's assignments into commands: calls of the device, each with the parameters that it depends on."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from d3d2gl.api.errors import failure
from d3d2gl.api.names import E_FAIL
from d3d2gl.d3dx.effects import conversions, preshader, setters
from d3d2gl.d3dx.effects.description import *
from d3d2gl.d3dx.effects.feeds import Feed, Find, Results, fixed, remembered, variable_registers
from d3d2gl.d3dx.effects.parameters import Parameter
from d3d2gl.d3dx.effects.setters import Setter, Stage
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.shaders import variables
from d3d2gl.d3dx.shaders.compiled import leading_comments
from d3d2gl.d3dx.shaders.names import *
from d3d2gl.d3dx.shaders.types import *

MOST_REMEMBERED = 256
_INDEX = Type(D3DXPC_SCALAR, D3DXPT_FLOAT, 1, 1)


class Command(NamedTuple):
    """The call ``setter.method(*place, feed.read())``, which for constants ends in the number of registers."""

    setter: Setter | None
    """None if it only says that a sampler is used, which one without states is too."""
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


def _index(numbers: Sequence[float]) -> int:
    """D3DX allows for rounding. So -1 means the first element, which effects rely on for ``count - 1``."""
    return conversions.whole(round(numbers[0] + 0.0001, 6))


def _selected(assignment: Assignment, selection: Selection, find: Find) -> Feed:
    """A feed of the element that a selection means."""
    parameter = _required(find, assignment, selection.path)
    position = Results(selection.position, find).numbers(_INDEX, _index)

    def select() -> Parameter:
        index = position.read()
        if element := parameter.element(index):
            return element
        cause = failure(E_FAIL, f"{assignment.state.name} is set to element {index} of {parameter}")
        raise OutOfRange(cause.hresult, cause.message)

    return remembered((parameter, *position.parameters), select)


def object_feed(assignment: Assignment, find: Find) -> Feed:
    """The texture, shader or ``SamplerBlock`` that a state is set to."""
    value = assignment.value
    if isinstance(value, Selection):
        read, parameters = _selected(assignment, value, find)
        return Feed(lambda: read().object, parameters)
    return _object_of(_required(find, assignment, value.path)) if isinstance(value, Reference) else fixed(value)


def _object_of(parameter: Parameter) -> Feed:
    return Feed(partial(parameter.cell.objects.get, parameter.offset), (parameter,))


def is_chosen(assignment: Assignment) -> bool:
    """Shaders and samplers bring commands of their own."""
    return assignment.type.base in SHADERS or assignment.type.base in SAMPLERS


def choices(assignments: Iterable[Assignment], find: Find) -> list[Feed]:
    """A feed for each shader and sampler of a pass. The pass's commands depend on what these give."""
    return [object_feed(each, find) for each in assignments if is_chosen(each)]


def shader_functions(assignments: Iterable[Assignment], find: Find) -> tuple[bytes | None, bytes | None]:
    shaders = {each.type.base: object_feed(each, find).read() for each in assignments if each.type.base in SHADERS}
    vertex, pixel = (shaders.get(stage) for stage in (D3DXPT_VERTEXSHADER, D3DXPT_PIXELSHADER))
    return vertex and code_of(vertex).code, pixel and code_of(pixel).code


class CommandMaker:
    """Makes the commands of one effect."""

    def __init__(self, find: Find, create_shader: Callable[[Any], Any], skipped: frozenset[str]) -> None:
        self.find, self._create_shader, self._skipped = find, create_shader, skipped
        self.array_ranges: dict[str, range] = {}
        self._shader_commands: dict[object, list[Command]] = {}
        self._pass_commands: dict[int, Command] = {}
        # A pass sets a whole light or material. What it does not name is as the effect last set it.
        self._structures: dict[tuple[Setter, int], bytearray] = {}

    def forget_shaders(self) -> None:
        self._shader_commands.clear()

    def commands(self, assignments: Sequence[Assignment], chosen: Iterable[Any]) -> list[Command]:
        """``chosen`` has the values of the pass's ``choices``. Of commands that set one state, the last stays."""
        commands: list[Command] = []
        fields: dict[tuple[Setter, int], list[Assignment]] = {}
        remaining = iter(chosen)
        for assignment in assignments:
            if is_chosen(assignment):
                commands += self.object_commands(assignment, next(remaining))
            elif assignment.state.setter.has_fields:
                fields.setdefault((assignment.state.setter, assignment.slot), []).append(assignment)
            else:
                commands.append(self._kept(assignment, self._state_command, assignment, assignment.slot))
        commands += [self._kept(each[0], self._structure_command, *key, each) for key, each in fields.items()]
        last = {(command.setter, command.place, command.registers): command for command in commands}
        return [command for command in commands if last[command.setter, command.place, command.registers] is command]

    def _kept(self, assignment: Assignment, make: Callable[..., Command], *values: Any) -> Command:
        """The plans of a pass have the same objects for the commands that they have in common."""
        if id(assignment) not in self._pass_commands:
            self._pass_commands[id(assignment)] = make(*values)
        return self._pass_commands[id(assignment)]

    def object_commands(self, assignment: Assignment, value: Any) -> list[Command]:
        if assignment.type.base in SAMPLERS:
            return self._sampler_commands(value, assignment.slot)
        stage = setters.STAGES[assignment.type.base]
        if value is None:
            return [Command(stage.shader, (), fixed(None))]
        if value not in self._shader_commands:
            if not isinstance(value, ShaderCode) and len(self._shader_commands) >= MOST_REMEMBERED:
                self.forget_shaders()  # There is no end to those that the application may set.
            self._shader_commands[value] = list(self._new_shader_commands(value, stage))
        return self._shader_commands[value]

    def _sampler_commands(self, block: SamplerBlock | None, slot: int) -> list[Command]:
        return [self._state_command(assignment, slot) for assignment in (block.assignments if block else ())]

    def _new_shader_commands(self, shader: Any, stage: Stage) -> Iterator[Command]:
        yield Command(stage.shader, (), Feed(partial(self._create_shader, shader)))
        comments, _ = leading_comments(code_of(shader).code)
        table = variables.read_table(comments[b"CTAB"]).variables if b"CTAB" in comments else []
        runs = list(Results(preshader.decode(comments[b"PRES"]), self.find).registers()) if b"PRES" in comments else []
        windows = {}
        for variable in table:
            if variable.name in self._skipped:
                continue
            parameter = self.find(variable.name.partition("+")[0])
            if variable.register_set == D3DXRS_SAMPLER:
                yield from self._samplers_of(variable, parameter, stage.first_sampler) if parameter else ()
            elif variable.first_register + variable.register_count > setters.MAX_REGISTERS:
                raise failure(D3DXERR_INVALIDDATA, f"a shader is damaged: {variable.name} lies beyond its registers")
            elif parameter or variable.default:
                runs.append(variable_registers(variable, parameter))
                if variable.name in self.array_ranges:
                    windows[runs[-1]] = self._window(variable)
        for run in sorted(runs, key=lambda run: run[:2]):
            if run.size:
                yield Command(stage.constants[run.register_set], (run.first,), run.feed, run.size, windows.get(run))

    def _window(self, variable: variables.Variable) -> Callable[[], range]:
        ranges, each = self.array_ranges, variable.type.element.register_counts[variable.register_set]
        return lambda: range(each * ranges[variable.name].start, each * ranges[variable.name].stop)

    def _samplers_of(self, variable: variables.Variable, parameter: Parameter, first: int) -> Iterator[Command]:
        offsets = [at for at, leaf in parameter.type.leaves(parameter.offset) if leaf.base in SAMPLERS]
        # Direct3D 10's texture.Sample(sampler, ...) is compiled to a sampler with the name "sampler+texture".
        texture = self.find(variable.name.partition("+")[2])
        for slot, offset in enumerate(offsets[: variable.register_count], first + variable.first_register):
            yield Command(None, (slot,), Feed(lambda: None, (parameter,)))
            yield from self._sampler_commands(parameter.cell.objects.get(offset), slot)
            if texture and texture.type.base in TEXTURES:
                yield Command(setters.TEXTURE, (slot,), _object_of(texture))

    def _state_command(self, assignment: Assignment, slot: int) -> Command:
        state = assignment.state
        feed = object_feed(assignment, self.find) if state.form.bases else self._argument_feed(assignment)
        registers = 0 if state.setter.register_set is None else assignment.type.columns
        return Command(state.setter, state.setter.place(state.number, slot), feed, registers)

    def _argument_feed(self, assignment: Assignment) -> Feed:
        state, _, kind, value = assignment
        if isinstance(value, bytes):
            return fixed(state.form.argument(kind, kind.layout.unpack(value)))
        assert isinstance(value, preshader.Preshader)
        return Results(value, self.find).numbers(kind, partial(state.form.argument, kind))

    def _structure_command(self, setter: Setter, slot: int, assignments: list[Assignment]) -> Command:
        data = self._structures.setdefault((setter, slot), bytearray(setter.placeholder))
        fields = [(assignment.state.number, self._argument_feed(assignment)) for assignment in assignments]
        structure = type(setter.placeholder).from_buffer_copy

        def read() -> Any:
            for offset, feed in fields:
                value = feed.read()
                value = value.to_bytes(4, "little") if isinstance(value, int) else value
                data[offset : offset + len(value)] = value
            return structure(data)

        parameters = tuple(parameter for _, feed in fields for parameter in feed.parameters)
        return Command(setter, setter.place(0, slot), Feed(read, parameters))
