"""Linked programs, their uniforms and vertex arrays, and the cache that finds them."""

from collections.abc import Hashable, Sequence
from typing import Any

from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend.context import FIRST_VERTEX_UNIT, TABLE_UNIT, Context, setting, switch
from d3d2gl.backend.gl_enums import *
from d3d2gl.state import dirty
from d3d2gl.state.tables import CLIP_PLANE_COUNT
from d3d2gl.translate import glsl, program_key
from d3d2gl.translate.keys import ProgramKey
from d3d2gl.translate.uniforms import TABLES, Uniform, sized_uniforms

_CACHED_PROGRAMS = 1024
_CACHED_FINGERPRINTS = 4096


class Linked:
    """A program with the vertex array that moderngl ties to it."""

    def __init__(self, context: Context, sources: glsl.Sources, captured: Sequence[str] = ()) -> None:
        import moderngl

        context.sync("shader")
        try:
            self.program: Any = context.mgl.program(
                sources.vertex, sources.fragment, sources.geometry, varyings=captured
            )
        except moderngl.Error as error:
            raise failure(D3DERR_DRIVERINTERNALERROR, f"the OpenGL driver refused a shader: {error}") from None
        self.vertex_array: Any = context.mgl.vertex_array(self.program, [])
        self._handle = context.objects.own(self.program.glo, self.program.release)
        self._context = context
        self.settings = [
            setting("UseProgram", self._handle),
            setting("BindVertexArray", context.objects.own(self.vertex_array.glo, self.vertex_array.release)),
        ]
        context.borrow(self.settings, "shader")
        context.counters.programs_compiled += 1

    def location(self, name: str) -> int:
        """-1 if the program does not use the uniform."""
        return int(self._context.gl.GetUniformLocation(self._handle, name.encode()))


class UniformSlot:
    __slots__ = ("dirty", "location", "read", "value")

    def __init__(self, uniform: Uniform, location: int) -> None:
        self.dirty, self.read = uniform
        self.location = location
        self.value = b""


class Program(Linked):
    def __init__(self, context: Context, key: ProgramKey, edge_margin: float) -> None:
        self.sources = glsl.program_sources(key, context.driver.uniform_room, edge_margin)
        super().__init__(context, self.sources, () if key.pixel else [f"Varyings.{name}" for name in key.varyings])
        vertex, pixel = key.vertex, key.pixel
        self.attributes = [semantic for semantic, _ in vertex.attributes]
        self.settings += [switch(GL_CLIP_DISTANCE0 + n, n < vertex.clip_planes) for n in range(CLIP_PLANE_COUNT)]
        self.color_outputs = glsl.color_outputs(pixel) if pixel else []

        uniforms = sized_uniforms(
            vertex.constant_count, pixel.shader.float_constant_count if pixel and pixel.shader else 0
        )
        slots = [UniformSlot(uniform, self.location(name)) for name, uniform in uniforms.items()]
        self.uniforms = [slot for slot in slots if slot.location >= 0]
        self.table = next((table for name, table in TABLES.items() if self._assign_unit(name, TABLE_UNIT)), None)
        self.uniform_flags = self.table.dirty if self.table else 0
        for slot in self.uniforms:
            self.uniform_flags |= slot.dirty

        #: Each sampled texture's unit, and its number in Direct3D.
        self.samplers: list[tuple[int, int]] = []
        stages = ("vertex", vertex, FIRST_VERTEX_UNIT, D3DVERTEXTEXTURESAMPLER0), ("pixel", pixel, 0, 0)
        for stage, stage_key, first_unit, first_sampler in stages:
            for register, *_ in stage_key.samplers if stage_key else ():
                if self._assign_unit(f"{stage}_sampler{register}", first_unit + register):
                    self.samplers.append((first_unit + register, first_sampler + register))

        self.objects_location = self.location("u_objects")
        self.uses_material = bool(vertex.fixed and vertex.fixed.lighting)
        self.object_capacity = glsl.object_capacity(context.driver.uniform_room)
        self.takes_one_object = vertex.stream_instancing
        # What the program and its vertex array were last given
        self.objects = b""
        self.pointers: object = None
        self.divisors: list[int | None] = [None] * len(self.attributes)  # None while an attribute is disabled
        self.index_buffer = -1

    def _assign_unit(self, sampler: str, unit: int) -> bool:
        location = self.location(sampler)
        self._context.gl.Uniform1i(location, unit)  # OpenGL ignores -1.
        return location >= 0


class Programs:
    def __init__(self, context: Context, edge_margin: float) -> None:
        self._context, self._edge_margin = context, edge_margin
        self._by_key: dict[ProgramKey, Program] = {}
        self._by_fingerprint: dict[Hashable, Program] = {}
        self._stages: Hashable = None

    def find(self, topology: int) -> Program:
        """The program for the device's state."""
        state = self._context.state
        if state.dirty & dirty.STAGES:
            self._stages = program_key.stages_fingerprint(state)
        fingerprint = topology, self._stages, program_key.fingerprint(state)
        program = self._by_fingerprint.get(fingerprint)
        if program is None:
            program = self.for_key(program_key.program_key(state, topology))
            if len(self._by_fingerprint) >= _CACHED_FINGERPRINTS:
                self._by_fingerprint.clear()
            self._by_fingerprint[fingerprint] = program
        return program

    def for_key(self, key: ProgramKey) -> Program:
        program = self._by_key.pop(key, None) or Program(self._context, key, self._edge_margin)
        self._by_key[key] = program  # The latest last, so that the first is the one to drop.
        if len(self._by_key) > _CACHED_PROGRAMS:
            del self._by_key[next(iter(self._by_key))]
            self._by_fingerprint.clear()
        return program
