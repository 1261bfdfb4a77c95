"""Linked programs and their uniforms."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import FIRST_VERTEX_UNIT, TABLE_UNIT, Context, setting, switch
from d3d2gl.backend.gl_enums import *
from d3d2gl.state import dirty
from d3d2gl.state.tables import CLIP_PLANE_COUNT
from d3d2gl.translate import glsl
from d3d2gl.translate.keys import ProgramKey
from d3d2gl.translate.records import vertex_record
from d3d2gl.translate.uniforms import TABLES, UNIFORMS, Uniform, pixel_floats

#: Brings one part of OpenGL's state in line with the device's.
Step = Callable[[], None]
_KEPT_PLANS = 256


class Plan:
    """What a draw must do for one combination of dirty flags."""

    __slots__ = ("has_new_record", "may_change_mesh", "selects", "steps")

    def __init__(self, flags: int, steps: Iterable[tuple[int, Step]], record_flag: int) -> None:
        self.selects = bool(flags & dirty.SELECTION)
        self.may_change_mesh = bool(flags & (dirty.SELECTION | dirty.STREAMS))
        self.has_new_record = bool(flags & record_flag)
        self.steps = tuple(step for own_flags, step in steps if own_flags & flags)


class Plans(dict[int, Plan]):
    """By dirty flags. A frame has few combinations, so each is worked out once."""

    __slots__ = ("_record_flag", "steps")

    def __init__(self, steps: Iterable[tuple[int, Step]] = (), record_flag: int = 0) -> None:
        self.steps, self._record_flag = list(steps), record_flag

    def __missing__(self, flags: int) -> Plan:
        if len(self) >= _KEPT_PLANS:
            self.clear()
        plan = self[flags] = Plan(flags, self.steps, self._record_flag)
        return plan


class Linked:
    def __init__(self, context: Context, sources: glsl.Sources, captured: Sequence[str] = ()) -> None:
        import moderngl

        context.sync("shader")
        try:
            self.program: Any = context.mgl.program(
                sources.vertex, sources.fragment, sources.geometry, varyings=captured
            )
        except moderngl.Error as error:
            raise failure(D3DERR_DRIVERINTERNALERROR, f"the OpenGL driver refused a shader: {error}") from None
        self._context = context
        self.handle = context.objects.own(self.program.glo, self.program.release)
        context.borrow([setting("UseProgram", self.handle)], "shader")
        context.counters.programs_compiled += 1

    def location(self, name: str) -> int:
        """-1 if the program does not use the uniform."""
        return int(self._context.gl.GetUniformLocation(self.handle, name.encode()))


class Standalone(Linked):
    """A program that reads no vertices, with the empty vertex array that moderngl draws it by."""

    def __init__(self, context: Context, sources: glsl.Sources) -> None:
        super().__init__(context, sources)
        self.vertex_array: Any = context.mgl.vertex_array(self.program, [])
        array = context.objects.own(self.vertex_array.glo, self.vertex_array.release)
        self.settings = [setting("UseProgram", self.handle), setting("BindVertexArray", array)]


class UniformSlot:
    __slots__ = ("_calls", "_location", "_read", "_state", "_upload", "value")

    def __init__(self, context: Context, uniform: Uniform, location: int) -> None:
        self._calls, self._state, self._upload = context.calls, context.state, context.gl.Uniform4fv
        self._read, self._location = uniform.read, location
        self.value = b""

    def update(self) -> None:
        read = self._read  # Called as a method, it would be slower.
        value = read(self._state)
        if value != self.value:
            self._calls.add((self._upload, self._location, len(value) >> 4, value), "uniform")
            self.value = value


class Program(Linked):
    """What the program's own draws use."""

    def __init__(self, context: Context, key: ProgramKey, edge_margin: float) -> None:
        self.key = key
        self.sources = glsl.program_sources(key, context.driver.uniform_alignment, edge_margin)
        super().__init__(context, self.sources, () if key.pixel else [f"Varyings.{name}" for name in key.varyings])
        vertex, pixel = key.vertex, key.pixel
        self.use: Call = context.gl.UseProgram, self.handle.name
        self.attributes = [semantic for semantic, _ in vertex.attributes]
        self.has_geometry_shader = key.geometry is not None
        self.settings = [switch(GL_CLIP_DISTANCE0 + n, n < vertex.clip_planes) for n in range(CLIP_PLANE_COUNT)]
        alpha_to_coverage = bool(pixel and pixel.alpha_to_coverage)
        self.settings.append(switch(GL_SAMPLE_ALPHA_TO_COVERAGE, alpha_to_coverage))
        self.color_outputs = glsl.color_outputs(pixel) if pixel else []

        #: Each sampled texture's unit, and its number in Direct3D.
        self.samplers: list[tuple[int, int]] = []
        stages = ("vertex", vertex, FIRST_VERTEX_UNIT, D3DVERTEXTEXTURESAMPLER0), ("pixel", pixel, 0, 0)
        for stage, stage_key, first_unit, first_sampler in stages:
            for register, *_ in stage_key.samplers if stage_key else ():
                if self._assign_unit(f"{stage}_sampler{register}", first_unit + register):
                    self.samplers.append((first_unit + register, first_sampler + register))
        #: Between programs that agree in this, nothing but uniforms needs another look.
        self.surroundings = repr((self.samplers, self.color_outputs, vertex.clip_planes, alpha_to_coverage))

        pixel_constants = pixel.shader.float_constant_count if pixel and pixel.shader else 0
        uniforms = UNIFORMS | {"u_pixel_float": pixel_floats(context.state, pixel_constants or 1)}
        located = [(uniform, self.location(name)) for name, uniform in uniforms.items()]
        #: With their dirty flags.
        self.uniforms = [(u.dirty, UniformSlot(context, u, location)) for u, location in located if location >= 0]
        self.table = next((table for name, table in TABLES.items() if self._assign_unit(name, TABLE_UNIT)), None)

        #: Where the state has this program's record, which may be empty, and the dirty flag for that.
        self.record = memoryview(b"")
        self.record_flag, self.capacity = 0, 1
        if record := vertex_record(vertex, context.driver.uniform_alignment):
            memory = context.state.world_and_material if vertex.fixed else context.state.vertex_floats.data
            self.record, self.capacity = memory[: 16 * record.size], record.capacity
            self.record_flag = dirty.OBJECT if vertex.fixed else dirty.VERTEX_CONSTANTS

        # ``Pipeline`` fills these in.
        self.plans, self.own_plans = Plans(), Plans()
        self.epoch = -1

    def forget_uniforms(self) -> None:
        self.epoch = -1
        for _, slot in self.uniforms:
            slot.value = b""

    def _assign_unit(self, sampler: str, unit: int) -> bool:
        location = self.location(sampler)
        self._context.gl.Uniform1i(location, unit)  # OpenGL ignores -1.
        return location >= 0
