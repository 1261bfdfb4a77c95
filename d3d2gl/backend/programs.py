"""Linked programs, and the uniform blocks that they read."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.errors import failure
from d3d2gl.api.names import *
from d3d2gl.backend.batcher import RECORD_BINDING
from d3d2gl.backend.blocks import BINDINGS, Blocks, BlockSizes, flags_of
from d3d2gl.backend.context import FIRST_VERTEX_UNIT, TABLE_UNIT, Context
from d3d2gl.backend.output_state import ProgramTraits, program_traits
from d3d2gl.state import dirty
from d3d2gl.translate import glsl
from d3d2gl.translate.keys import ProgramKey
from d3d2gl.translate.records import vertex_record
from d3d2gl.translate.uniforms import BLOCKS, TABLES

_CACHED_PLANS = 256
#: What a draw does about some dirty flags: the texture units to look at and whether their samplers too, the updates to
#: run, and whether the record may be new.
Plan = tuple[tuple[int, ...] | None, bool, list[Callable[[], None]] | None, bool]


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


@dataclass(frozen=True, eq=False)
class Surroundings:
    """What a program needs of OpenGL's state. Equal ones are normally one object."""

    units: tuple[int, ...]
    traits: ProgramTraits
    blocks: BlockSizes
    #: The dirty flag for its record, or 0 if it has none.
    record_flag: int


_surroundings = lru_cache(maxsize=4096)(Surroundings)


@lru_cache(maxsize=4096)
def flags_between(last: Surroundings, new: Surroundings) -> int:
    """What needs another look when one program follows another."""
    flags = dirty.STREAMS | new.record_flag | flags_of(block for block in new.blocks if block not in last.blocks)
    if new.units != last.units:
        flags |= dirty.TEXTURES | dirty.SAMPLER_STATE
    return flags if new.traits is last.traits else flags | dirty.OUTPUT | dirty.VIEWPORT


class Program(Linked):
    """What the application's own draws use."""

    def __init__(self, context: Context, blocks: Blocks, key: ProgramKey, edge_margin: float) -> None:
        self.key = key
        self.sources = glsl.program_sources(key, context.driver.uniform_alignment, edge_margin)
        super().__init__(context, self.sources, () if key.pixel else [f"Varyings.{name}" for name in key.varyings])
        vertex, pixel = key.vertex, key.pixel
        self.attributes = [semantic for semantic, _ in vertex.attributes]
        units = [
            first + register
            for stage, stage_key, first in (("vertex", vertex, FIRST_VERTEX_UNIT), ("pixel", pixel, 0))
            for register, *_ in (stage_key.samplers if stage_key else ())
            if self.assign_unit(f"{stage}_sampler{register}", first + register)
        ]
        sizes = {name: 0 for name in TABLES if self.assign_unit(name, TABLE_UNIT)}
        for name in BLOCKS:
            if block := self.object.get(name, None):
                sizes[name], block.binding = block.size, BINDINGS[name]
        traits = program_traits(
            tuple(glsl.color_outputs(pixel)) if pixel else (),
            vertex.clip_planes,
            bool(pixel and pixel.alpha_to_coverage),
            bool(vertex.fixed and vertex.fixed.pretransformed),
        )

        #: Where the state has this program's record, which may be empty, and the dirty flag for that.
        self.record = memoryview(b"")
        self.record_flag, self.capacity = 0, 1
        record = vertex_record(vertex, context.driver.uniform_alignment)
        if record and (records := self.object.get("Records", None)):
            memory = context.state.world_and_material if vertex.fixed else context.state.vertex_floats.data
            self.record, self.capacity = memory[: 16 * record.size], record.capacity
            self.record_flag = dirty.OBJECT if vertex.fixed else dirty.VERTEX_CONSTANTS
            records.binding = RECORD_BINDING
        self.surroundings = _surroundings(tuple(units), traits, tuple(sizes.items()), self.record_flag)

        #: What brings each piece of OpenGL's state up to date, with the flags that call for it.
        self._all_updates = [*context.output.updates(), *blocks.updates(self.surroundings.blocks)]
        #: The results of ``plan``. A look-up is quicker than testing each flag.
        self.plans: dict[int, Plan] = {}
        self._captured: Any = None

    def plan(self, flags: int) -> Plan:
        if flags not in self.plans:
            if len(self.plans) >= _CACHED_PLANS:
                self.plans.clear()
            self.plans[flags] = (
                self.surroundings.units if flags & (dirty.TEXTURES | dirty.SAMPLER_STATE) else None,
                bool(flags & dirty.SAMPLER_STATE),
                [update for concerns, update in self._all_updates if concerns & flags] or None,
                bool(flags & self.record_flag),
            )
        return self.plans[flags]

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
