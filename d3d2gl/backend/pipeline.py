"""Brings OpenGL in line with the device's state before a draw. Only real differences add calls, and so end a batch.

``select`` chooses the targets and the program. ``run`` then takes the steps that the dirty flags call for.
"""

from ctypes import c_ssize_t
from functools import reduce
from operator import or_

from d3d2gl.backend.context import TABLE_UNIT, Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.meshes import VertexInput
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.output import Output
from d3d2gl.backend.passes import Passes
from d3d2gl.backend.program_cache import Choice, ProgramCache
from d3d2gl.backend.programs import Plan, Plans, Program, Step
from d3d2gl.backend.targets import Targets
from d3d2gl.backend.texture_units import TextureUnits
from d3d2gl.state.dirty import *
from d3d2gl.translate.uniforms import UNIFORMS

#: Another program always looks at these uniforms. It looks at the rest only if one has changed since it was last used.
_PER_OBJECT = TEXTURE_FACTOR | BLEND_MATRICES | VERTEX_CONSTANTS | PIXEL_CONSTANTS
_PER_PASS = reduce(or_, (uniform.dirty for uniform in UNIFORMS.values())) & ~_PER_OBJECT
_NEVER_KNOWN = TARGETS | BORROWED


class Pipeline:
    # Until the first draw there are none, and everything is dirty.
    program: Program
    source: VertexInput

    def __init__(self, context: Context, passes: Passes) -> None:
        self._context, self._state, self._calls = context, context.state, context.calls
        self.targets = Targets(context)
        self.programs = ProgramCache(context, passes.edge_margin())
        self.topology = 0
        #: The present program's.
        self.plans = Plans()
        self._output = Output(context, self.targets, passes)
        self._units = TextureUnits(context, self.targets)
        #: Counts the changes to uniforms that are not ``_PER_OBJECT``.
        self._epoch = 0
        self._table: tuple[Handle, Handle] | None = None
        self._table_data = b""

    def select_known(self) -> bool:
        """``select``, if it needs no direct call to OpenGL and cannot fail."""
        choice = None if self._state.dirty & _NEVER_KNOWN else self.programs.known(self.topology)
        if choice:
            self._use(choice)
        return choice is not None

    def select(self, topology: int, choice: Choice | None = None) -> None:
        """``choice`` replaces the one that the state asks for."""
        state = self._state
        if state.dirty & TARGETS:
            self.targets.update()  # Attaching others is a detour, after which the output state is set afresh.
            self._units.snapshots.clear()
            state.dirty = state.dirty & ~TARGETS | TEXTURES | OUTPUT
        choice = choice or self.programs.find(topology)
        if not self.topology:
            self.program, self.source = choice
            self.plans = Plans()
        if state.dirty & BORROWED:
            self._take_back()
        self._use(choice)

    def run(self, plan: Plan) -> None:
        """Clears the dirty flags, which must be the plan's."""
        state = self._state
        state.dirty = 0
        for step in plan.steps:
            step()
        if state.dirty:
            self.end_detour()

    def end_detour(self) -> None:
        """A step had to upload, copy or measure something."""
        if self._state.dirty & BORROWED:
            self._take_back()
            for step in self.plans[OUTPUT].steps:
                step()
        self._state.dirty = TEXTURES | TARGETS if self._units.snapshots else 0  # The next draw needs another copy.

    def _take_back(self) -> None:
        context, program = self._context, self.program
        if context.is_in_doubt:
            program.forget_uniforms()
            self._units.forget()
            self._table_data, context.is_in_doubt = b"", False
        self._output.forget()
        self._calls.vertex_array = None
        self._calls.add(program.use, "shader")
        self._surround(program)
        self._state.dirty = self._state.dirty & ~BORROWED | OUTPUT

    def _surround(self, program: Program) -> None:
        self._context.apply(program.settings, "shader")
        self._units.used, self._output.written = program.samplers, program.color_outputs

    def _use(self, choice: Choice) -> None:
        state, (program, source) = self._state, choice
        flags = state.dirty
        if program.plans is not self.plans:
            self._calls.add(program.use, "shader")
            old, self.program = self.program, program
            if not program.plans.steps:
                self._make_plans(program)
            self.plans = program.plans
            if program.surroundings != old.surroundings:
                self._surround(program)
                flags |= TEXTURES | SAMPLER_STATE | WRITE_MASKS
            flags |= program.record_flag
            missed = _PER_OBJECT if program.epoch == self._epoch else _PER_OBJECT | _PER_PASS
            for step in program.own_plans[missed & ~flags].steps:
                step()
            program.epoch = self._epoch
        if source is not self.source or source.topology != self.topology:
            self._calls.end_batch("vertex format" if source.topology == self.topology else "primitive type")
            flags |= STREAMS | self._output.set_primitives(source.topology, source.layout.pretransformed)
            self.source, self.topology = source, source.topology
        state.dirty = flags & ~PROGRAM_CHOICE

    def _make_plans(self, program: Program) -> None:
        own: list[tuple[int, Step]] = [(flags, slot.update) for flags, slot in program.uniforms]
        if program.table:
            own.append((program.table.dirty, self._write_table))
        program.own_plans = Plans(own)
        # Uniforms come before the steps that may bind another program to copy or measure something.
        output, epoch = self._output, (_PER_PASS, self._next_epoch)
        program.plans = Plans([epoch, *output.steps, *own, *self._units.steps, output.raster_step], program.record_flag)

    def _next_epoch(self) -> None:
        self.program.epoch = self._epoch = self._epoch + 1

    def _write_table(self) -> None:
        """Fills the buffer texture that stands in for a uniform array too long for some drivers."""
        assert self.program.table
        context, gl, data = self._context, self._context.gl, self.program.table.read(self._state)
        if not self._table:
            context.sync("uniform")
            buffer, texture = context.objects.generate("Buffers"), context.objects.generate("Textures")
            gl.BindBuffer(GL_TEXTURE_BUFFER, buffer)
            context.bind_texture(TABLE_UNIT, GL_TEXTURE_BUFFER, texture, "uniform")
            gl.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, buffer)
            self._table = buffer, texture
        if data != self._table_data:
            self._calls.add((gl.BufferData, GL_TEXTURE_BUFFER, c_ssize_t(len(data)), data, GL_STREAM_DRAW), "uniform")
            self._calls.room -= len(data) >> 8
            self._table_data = data
