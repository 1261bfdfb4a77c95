"""Brings OpenGL in line with the device's state before a draw. Only real differences end the pending batch."""

from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend import output_state, transfers
from d3d2gl.backend.batch import Batch
from d3d2gl.backend.buffers import create_buffer
from d3d2gl.backend.context import TABLE_UNIT, Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.objects import Handle
from d3d2gl.backend.passes import Passes
from d3d2gl.backend.programs import Program, Programs
from d3d2gl.backend.samplers import Samplers
from d3d2gl.backend.targets import Targets
from d3d2gl.backend.textures import Texture
from d3d2gl.state.dirty import *
from d3d2gl.translate.layout import Layout

#: What must be looked at again when the program changes.
_WITH_PROGRAM = EVERYTHING & ~(TARGETS | OUTPUT) | WRITE_MASKS
_OUTPUT_BUT_BLEND = OUTPUT & ~BLEND
_SELECTION = TARGETS | PROGRAM | STAGES


class Pipeline:
    def __init__(self, context: Context, batch: Batch, passes: Passes) -> None:
        self._context, self._state, self._batch, self._passes = context, context.state, batch, passes
        self.targets = Targets(context)
        self.programs = Programs(context, passes.edge_margin())
        self.topology = 0
        self._program: Program | None = None
        self._layout: Layout | None = None
        self._samplers = Samplers(context)
        self._bound_textures: dict[int, Handle | None] = {}
        self._bound_samplers: dict[int, Handle] = {}
        self._table: _Table | None = None

    def update(self, topology: int, program: Program | None = None) -> int:
        """Returns the dirty flags that it dealt with. ``program`` replaces the one that the state asks for."""
        state = self._state
        if topology != self.topology:
            state.dirty |= PROGRAM | RASTER | BLEND
        if state.dirty & _SELECTION:
            self._select(topology, program)
        program = self._batch.program
        samples_target = state.dirty & TEXTURES and self._bind_textures(program)
        flags = state.dirty
        if flags & _OUTPUT_BUT_BLEND:
            flags = self._apply_output(flags, program)
        if flags & BLEND:
            self._context.apply(output_state.blend(output_state.read_blend(state.render), topology), "blending")
        if flags & program.uniform_flags:
            self._upload_uniforms(flags, program)
        if flags & OBJECT:
            self._batch.take_object()
        state.dirty = TEXTURES | TARGETS if samples_target else 0
        return flags

    def layout(self) -> Layout:
        declaration = self._state.objects["declaration"]
        if declaration is None:
            raise invalid_call("no vertex format is set; call SetFVF or SetVertexDeclaration first")
        layout: Layout = declaration._storage
        return layout

    def _select(self, topology: int, program: Program | None) -> None:
        state, context, layout = self._state, self._context, self.layout()
        if state.dirty & TARGETS:
            self.targets.update()
            state.dirty |= TEXTURES | OUTPUT
        program = program or self.programs.find(topology)
        if program is not self._program or layout is not self._layout or topology != self.topology:
            is_same = program is self._program
            context.sync(
                "shader" if not is_same else "vertex format" if topology == self.topology else "primitive type"
            )
            if not self._layout or layout.pretransformed != self._layout.pretransformed:
                state.dirty |= VIEWPORT  # for its depth range
            self._batch.program = self._program = program
            self._batch.layout = self._layout = layout
            self.topology = topology
            context.apply(program.settings, "shader")
            state.dirty |= _WITH_PROGRAM

    def _bind_textures(self, program: Program) -> bool:
        """Returns whether the draw samples what it draws to."""
        state, context, samples_target = self._state, self._context, False
        for unit, sampler_number in program.samplers:
            texture: Texture = state.textures[sampler_number]._storage
            if texture.stale:
                texture.prepare()
            if texture.is_target and self._is_drawn_to(texture):
                texture, samples_target = transfers.snapshot(texture), True
            if self._bound_textures.get(unit) is not texture.handle:
                context.bind_texture(unit, texture.target, texture.handle, "texture")
                self._bound_textures[unit] = texture.handle
            sampler = self._samplers.find(state.samplers[sampler_number], texture)
            if self._bound_samplers.get(unit) is not sampler:
                context.sync("sampler")
                context.gl.BindSampler(unit, sampler)
                self._bound_samplers[unit] = sampler
        return samples_target

    def _is_drawn_to(self, texture: Texture) -> bool:
        depth = self.targets.depth if self._state.render[D3DRS_ZWRITEENABLE] else None
        return any(image and image.texture is texture for image in (*self.targets.colors, depth))

    def _apply_output(self, flags: int, program: Program) -> int:
        """Returns the flags, with any that it raised itself."""
        render, apply, targets = self._state.render, self._context.apply, self.targets
        if flags & RASTER:
            # Measuring draws something, so it comes first and everything is set after it.
            biased = targets.depth and render[D3DRS_DEPTHBIAS]
            unit = self._passes.depth_unit(targets.depth.texture.format) if biased and targets.depth else 1.0
            flags |= self._state.dirty
            apply(program.settings, "shader")
            raster = output_state.raster(output_state.read_raster(render), self.topology, targets.samples > 0, unit)
            apply(raster, "rasteriser state")
        if flags & WRITE_MASKS:
            bound = max((index + 1 for index, image in enumerate(targets.colors) if image), default=0)
            written = tuple([index in program.color_outputs for index in range(bound)])
            apply(output_state.write_masks(output_state.read_write_masks(render), written), "write mask")
        if flags & DEPTH_STENCIL:
            depth, values = targets.depth, output_state.read_depth_stencil(render)
            has_stencil = bool(depth and depth.texture.format.stencil_bits)
            apply(output_state.depth_stencil(values, depth is not None, has_stencil), "depth or stencil state")
        if flags & VIEWPORT:
            area = output_state.drawn_area(self._state).intersection(targets.bounds)
            settings = output_state.viewport(self._state.values["viewport"], area, self._batch.layout.pretransformed)
            apply([targets.binding, *settings], "viewport or scissor")
        return flags

    def _upload_uniforms(self, flags: int, program: Program) -> None:
        state, context = self._state, self._context
        for slot in program.uniforms:
            if slot.dirty & flags:
                value = slot.read(state)
                if value != slot.value:
                    context.sync("uniform")
                    context.gl.Uniform4fv(slot.location, len(value) >> 4, value)
                    slot.value = value
        if program.table and program.table.dirty & flags:
            self._table = self._table or _Table(context)
            self._table.write(program.table.read(state))


class _Table:
    """The buffer texture that stands in for a uniform array too long for some drivers."""

    def __init__(self, context: Context) -> None:
        context.sync("uniform")
        self._context, self._data = context, b""
        self._buffer, self._buffer_handle = create_buffer(context, 16, dynamic=True)
        self._texture = context.objects.generate("Textures")

    def write(self, data: bytes) -> None:
        if data != self._data:
            self._context.sync("uniform")
            self._data, gl = data, self._context.gl
            self._buffer.orphan(len(data))
            self._buffer.write(data)
            self._context.bind_texture(TABLE_UNIT, GL_TEXTURE_BUFFER, self._texture, "uniform")
            gl.TexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, self._buffer_handle)
