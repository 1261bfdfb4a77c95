"""Linked programs, and the uniform blocks that they read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend.batcher import RECORD_BINDING
from d3d2gl.backend.blocks import Block, Blocks
from d3d2gl.backend.context import FIRST_VERTEX_UNIT, TABLE_UNIT, Context
from d3d2gl.backend.output_state import program_traits
from d3d2gl.state import dirty
from d3d2gl.translate import glsl
from d3d2gl.translate.keys import ProgramKey
from d3d2gl.translate.records import vertex_record
from d3d2gl.translate.uniforms import BLOCKS, TABLES


class Linked:
    def __init__(self, context: Context, sources: glsl.Sources, captured: Sequence[str] = ()) -> None:
        import moderngl

        context.sync("shader")
        try:
            self.object: Any = context.mgl.program(
                sources.vertex, sources.fragment, sources.geometry, varyings=captured
            )
        except moderngl.Error as error:
            raise failure(D3DERR_DRIVERINTERNALERROR, f"the OpenGL driver refused a shader: {error}") from None
        self._context, self._handle = context, context.objects.adopt(self.object)
        context.counters.programs_compiled += 1

    def assign_unit(self, sampler: str, unit: int) -> bool:
        """Returns whether the program uses the sampler."""
        if uniform := self.object.get(sampler, None):
            gl = self._context.gl  # moderngl silently skips some types of sampler.
            self._context.queue("shader", (gl.UseProgram, self._handle), (gl.Uniform1i, uniform.location, unit))
        return uniform is not None


class Program(Linked):
    """What the application's own draws use."""

    def __init__(self, context: Context, blocks: Blocks, key: ProgramKey, edge_margin: float) -> None:
        self.key = key
        self.sources = glsl.program_sources(key, context.driver.uniform_alignment, edge_margin)
        super().__init__(context, self.sources, () if key.pixel else [f"Varyings.{name}" for name in key.varyings])
        vertex, pixel = key.vertex, key.pixel
        self.attributes = [semantic for semantic, _ in vertex.attributes]
        self.traits = program_traits(
            tuple(glsl.color_outputs(pixel)) if pixel else (),
            vertex.clip_planes,
            bool(pixel and pixel.alpha_to_coverage),
            bool(vertex.fixed and vertex.fixed.pretransformed),
        )
        #: The texture units that it samples.
        self.units = tuple(
            first + register
            for stage, stage_key, first in (("vertex", vertex, FIRST_VERTEX_UNIT), ("pixel", pixel, 0))
            for register, *_ in (stage_key.samplers if stage_key else ())
            if self.assign_unit(f"{stage}_sampler{register}", first + register)
        )

        self.blocks: list[Block] = [blocks.table(name) for name in TABLES if self.assign_unit(name, TABLE_UNIT)]
        for name in self.object:
            if name in BLOCKS:
                self.blocks.append(blocks.block(name, self.object[name].size))
                self.object[name].binding = self.blocks[-1].binding
        self.block_flags = 0
        for block in self.blocks:
            self.block_flags |= block.dirty
        #: The flags that call for more than a new record.
        self.beyond_record = self.block_flags | dirty.OPENGL_STATE

        #: Where the state has this program's record, which may be empty, and the dirty flag for that.
        self.record = memoryview(b"")
        self.record_flag, self.capacity = 0, 1
        record = vertex_record(vertex, context.driver.uniform_alignment)
        if record and (records := self.object.get("Records", None)):
            memory = context.state.world_and_material if vertex.fixed else context.state.vertex_floats.data
            self.record, self.capacity = memory[: 16 * record.size], record.capacity
            self.record_flag = dirty.OBJECT if vertex.fixed else dirty.VERTEX_CONSTANTS
            records.binding = RECORD_BINDING
        self._captured: Any = None

    def flags_after(self, last: "Program") -> int:
        """What needs another look when this program follows that one."""
        flags = self.record_flag
        if self.units != last.units:
            flags |= dirty.TEXTURES | dirty.SAMPLER_STATE
        if self.traits is not last.traits:
            flags |= dirty.OUTPUT | dirty.VIEWPORT
        if self.blocks != last.blocks:
            for block in self.blocks:
                if block not in last.blocks:
                    flags |= block.dirty
        return flags

    def capture(self, array: Any) -> Callable[[int, int, int, int], None]:
        """What takes the place of ``render``, if the program only processes vertices."""
        return lambda mode, count, first, _: array.transform(self._captured, mode, count, first)

    @contextmanager
    def capturing(self, outputs: NDArray[np.float32]) -> Iterator[None]:
        """Fills the array with what the draws within it give."""
        context = self._context
        context.sync("ProcessVertices")
        self._captured = context.mgl.buffer(outputs if outputs.size else bytes(4))
        handle = context.objects.adopt(self._captured)
        yield
        context.sync("ProcessVertices")
        if outputs.size:
            self._captured.read_into(outputs)
        del handle
