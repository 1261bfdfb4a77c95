"""Writes a decoded shader as GLSL 3.30, to stand within the wrapper that declares its inputs, outputs and samplers."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from d3d2gl.api.names import *
from d3d2gl.bytecode.flow import Routine, split_routines
from d3d2gl.bytecode.form import XYZW, Bank, Destination, Instruction, Register, Shader, Source
from d3d2gl.bytecode.listing import instruction_text
from d3d2gl.translate.needs import Body, Level
from d3d2gl.translate.programmable import glsl_tables as tables
from d3d2gl.translate.programmable.glsl_helpers import helper_definitions
from d3d2gl.translate.programmable.glsl_registers import Registers, select
from d3d2gl.translate.programmable.glsl_tables import Formula, Result

PS_1_MAX_VALUE = 8.0
"""``PixelShader1xMaxValue``: the range of a ps_1_x result."""

_SCALAR_OUTPUTS = {
    Register(Bank.RASTER_OUT, D3DSRO_FOG),
    Register(Bank.RASTER_OUT, D3DSRO_POINT_SIZE),
    Register(Bank.DEPTH_OUT, 0),
}


@dataclass(frozen=True, eq=False)
class Translation:
    """Compares and hashes by identity, so that it is cheap in a program's key."""

    version: tuple[int, int]
    body: Body
    """Helper functions, registers and ``void run_shader()``, with what they call in the wrapper."""
    inputs: tuple[str, ...]
    """Semantics, such as ``"texcoord0"``. The wrapper declares ``in_texcoord0``."""
    outputs: tuple[str, ...]
    centroid_inputs: frozenset[str]
    samplers: dict[int, int]
    """The ``D3DSTT_*`` of each sampler that is read. ps_1_x does not say, and has ``D3DSTT_UNKNOWN``."""
    float_constant_count: int
    """One more than the highest constant that is read by number and has no ``def``."""
    relative_constants: bool

    @property
    def glsl(self) -> str:
        return self.body.glsl


def translate(shader: Shader) -> Translation:
    """The GLSL for a shader that ``decode`` returned, and what it needs from the wrapper."""
    return _Writer(shader).translation()


class _Writer:
    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self.registers = Registers(shader)
        self._formulas = tables.FORMULAS
        if shader.version < (2, 0):
            self._formulas = self._formulas | (tables.PS_1_FORMULAS if shader.is_pixel else tables.VS_1_FORMULAS)

    def translation(self) -> Translation:
        registers = self.registers
        functions = list(self._functions())
        text = "\n".join(_indent([f"// {self.shader.profile.name}", *registers.declarations(), *functions]))
        types = {target.register.number: dcl.texture_type for target, dcl in self.shader.declarations(Bank.SAMPLER)}
        constants = registers.constants_read
        return Translation(
            version=self.shader.version,
            body=Body("\n\n".join([*helper_definitions(registers.helpers), text]) + "\n", registers.needs),
            inputs=tuple(registers.inputs),
            outputs=tuple(registers.outputs),
            centroid_inputs=frozenset(_centroid_inputs(self.shader)).intersection(registers.inputs),
            samplers={number: types.get(number, D3DSTT_UNKNOWN) for number in sorted(registers.needs.look_ups)},
            float_constant_count=max((number + 1 for bank, number in constants if bank is Bank.FLOAT), default=0),
            relative_constants=registers.has_relative_constants,
        )

    def _functions(self) -> Iterator[str]:
        main, *subroutines = split_routines(self.shader)
        yield from (f"void {routine.label}();" for routine in subroutines)
        for routine in subroutines:
            yield from ("", f"void {routine.label}() {{", *self._body(routine), "}")
        body = list(self._body(main))
        yield from ("", "void run_shader() {", *self.registers.load_inputs(), *body, *self.registers.store_outputs())
        # A killed pixel runs to the end, as in Direct3D, because its neighbours' derivatives depend on it.
        if any(instruction.opcode.code == D3DSIO_TEXKILL for instruction in self.shader.instructions):
            yield "if (killed) discard;"
        yield "}"

    def _body(self, routine: Routine) -> Iterator[str]:
        held_back: list[str] = []
        for instruction, following in zip(routine.body, [*routine.body[1:], None], strict=False):
            yield f"// {instruction_text(instruction)}"
            if instruction.opcode.name in tables.STATEMENTS:
                yield from (
                    tables.STATEMENTS[instruction.opcode.name].format_map(_Fields(self, instruction)).splitlines()
                )
            elif assignment := self._assignment(instruction):
                target, value, mask = assignment
                if following and following.coissued:
                    # Both instructions of a pair read their sources before either writes.
                    paired = select(self.registers.variable("paired"), mask)
                    yield f"{paired} = {value};"
                    held_back = [f"{target} = {paired};"]
                else:
                    yield from (f"{target} = {value};", *held_back)
                    held_back = []

    def _formula(self, instruction: Instruction, target: Destination) -> Formula:
        name = instruction.opcode.name
        if name == "mov" and target.register.bank is Bank.ADDRESS:
            return tables.VS_1_ADDRESS
        if name == "cnd" and instruction.coissued and self.shader.version < (1, 4) and target.mask != "w":
            return tables.PS_1_PAIRED_CND
        return self._formulas[name]

    def _assignment(self, instruction: Instruction) -> tuple[str, str, str] | None:
        """What is written, its value, and the components that both have; None if there are none."""
        target = instruction.destination
        assert target
        result, template, writes = self._formula(instruction, target)
        mask = "x" if target.register in _SCALAR_OUTPUTS else "".join(c for c in target.mask if c in writes)
        if not mask:
            return None
        value = template.format_map(_Fields(self, instruction, mask if result is Result.MASKED else XYZW))
        if result is Result.VECTOR and mask != XYZW:
            value = select(_enclosed(value), mask)
        value = self._modified(value, instruction, target)
        if result is Result.SCALAR and len(mask) > 1:
            value = f"vec{len(mask)}({value})"
        written = self.registers.write(target, mask)
        if instruction.predicate:
            value = f"mix({written}, {value}, {self.registers.condition(instruction.predicate, mask)})"
        return written, value, mask

    def _modified(self, value: str, instruction: Instruction, target: Destination) -> str:
        if target.shift:
            value = f"{_enclosed(value)} * {2.0**target.shift}"
        if target.modifiers & D3DSPDM_SATURATE:
            return f"clamp({value}, 0.0, 1.0)"
        # Coordinates keep their range on their way to a texture.
        if self.shader.profile.is_ps_1 and instruction.opcode.operands.startswith("D"):
            return f"clamp({value}, {-PS_1_MAX_VALUE}, {PS_1_MAX_VALUE})"
        return value


@dataclass(frozen=True)
class _SourceField:
    registers: Registers
    source: Source
    components: str

    def __format__(self, components: str) -> str:
        return self.registers.read(self.source, components or self.components)


class _Fields:
    """What the templates can name. Each is worked out on demand, so that only what is used gets declared."""

    def __init__(self, writer: _Writer, instruction: Instruction, components: str = XYZW) -> None:
        self._writer = writer
        self._registers = writer.registers
        self._instruction = instruction
        self._sources = instruction.sources
        self._components = components
        self._stage = instruction.destination.register.number if instruction.destination else 0

    def __getitem__(self, name: str) -> Any:
        if len(name) == 1:
            return _SourceField(self._registers, self._sources["abcd".index(name)], self._components)
        if name.startswith("d3d_"):
            return self._registers.helper(name)
        if name.startswith("sample"):
            return self._sample(Level(name.removeprefix("sample")))
        if name[-1].isdigit():
            return getattr(self, name[:-1])(int(name[-1]))
        return getattr(self, name)()

    def row(self, number: int) -> str:
        """A row of the matrix that starts at the second source."""
        matrix = self._sources[1]
        bank, first = matrix.register
        return self._registers.read(replace(matrix, register=Register(bank, first + number)))

    def _sample(self, level: Level) -> str:
        """A ps_1_x instruction reads the sampler that has its destination's number."""
        number = self._stage if self._writer.shader.profile.is_ps_1 else self._sources[1].register.number
        return self._registers.needs.sample(number, level)

    def texel_swizzle(self) -> str:
        return select("", self._sources[1].swizzle)

    def project(self) -> str:
        return self._registers.needs.project(self._stage)

    def coord(self, stages_back: int = 0) -> str:
        return self._registers.input(f"texcoord{self._stage - stages_back}")

    def pad(self, stages_back: int) -> str:
        return self._registers.name(Register(Bank.TEXTURE, self._stage - stages_back))

    def eye(self) -> str:
        return f"vec3({self.coord(2)}.w, {self.coord(1)}.w, {self.coord()}.w)"

    def bump(self) -> str:
        return self._registers.needs.bump_matrix(self._stage)

    def luminance(self) -> str:
        return f"bump_luminance({self._stage})"

    def target(self) -> str:
        assert self._instruction.destination
        return self._registers.name(self._instruction.destination.register)

    def tested(self) -> str:
        """The components that texkill looks at, as a vec4."""
        assert self._instruction.destination
        register, version = self._instruction.destination.register, self._writer.shader.version
        vector = self.coord() if register.bank is Bank.TEXTURE else self.target()
        if predicate := self._instruction.predicate:
            vector = f"mix(vec4(0.0), {vector}, {self._registers.condition(predicate, XYZW)})"
        mask = self._instruction.destination.mask if version >= (2, 0) else "xyz"
        return select(vector, mask.ljust(4, mask[-1]))

    def killed(self) -> str:
        return self._registers.variable("killed", "bool")

    def depth(self) -> str:
        return self._registers.output("depth0")

    def label(self) -> Register:
        return self._sources[0].register

    def condition(self) -> str:
        return self._registers.condition(self._sources[-1])

    def counter(self) -> str:
        """The integer constant that drives a loop."""
        return self._registers.name(self._sources[-1].register)

    def aL(self) -> str:
        return self._registers.name(Register(Bank.LOOP, 0))


def _centroid_inputs(shader: Shader) -> Iterator[str]:
    for instruction in shader.instructions:
        if instruction.destination and instruction.destination.modifiers & D3DSPDM_MSAMPCENTROID:
            if instruction.semantic:
                yield str(instruction.semantic)
            elif shader.is_pixel and shader.version < (3, 0):
                for bank, number in (operand.register for operand in instruction.operands()):
                    if bank in (Bank.TEXTURE, Bank.INPUT):
                        yield f"texcoord{number}" if bank is Bank.TEXTURE else f"color{number}"


def _enclosed(expression: str) -> str:
    """In parentheses, if it has an operator outside any."""
    depth = 0
    for character in expression:
        depth += (character in "([") - (character in ")]")
        if depth == 0 and character in " -":
            return f"({expression})"
    return expression


def _indent(lines: Iterable[str]) -> Iterator[str]:
    depth = 0
    for line in lines:
        depth -= line.startswith("}")
        yield "    " * depth + line if line else ""
        depth += line.endswith("{")
