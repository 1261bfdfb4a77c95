"""The steps that set OpenGL's output state: blending, depth and stencil, the rasteriser, the viewport and the masks."""

from d3d2gl.api.names import *
from d3d2gl.backend import output_state
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import Context
from d3d2gl.backend.output_state import read_rect
from d3d2gl.backend.passes import Passes
from d3d2gl.backend.targets import Targets
from d3d2gl.state.dirty import *


class Output:
    def __init__(self, context: Context, targets: Targets, passes: Passes) -> None:
        self._context, self._state, self._targets, self._passes = context, context.state, targets, passes
        self._render, self._calls, self._set_scissor = context.state.render, context.calls, context.gl.Scissor
        #: The targets that the program writes.
        self.written: list[int] = []
        self._topology, self._pretransformed = 0, False
        #: The part of the viewport that lies in the targets.
        self._area = 0, 0, 0, 0
        self._scissor_call: Call = ()
        self.steps = [
            (WRITE_MASKS, self._write_masks),
            (DEPTH_STENCIL, self._depth_stencil),
            (VIEWPORT, self._viewport),
            (VIEWPORT | SCISSOR, self._scissor),
            (BLEND, self._blend),
        ]
        #: Apart from the rest, because it may have to measure the driver.
        self.raster_step = RASTER, self._raster

    def set_primitives(self, topology: int, pretransformed: bool) -> int:
        """Returns the dirty flags that this calls for."""
        flags = (RASTER | BLEND) * (topology != self._topology) | VIEWPORT * (pretransformed != self._pretransformed)
        self._topology, self._pretransformed = topology, pretransformed
        return flags

    def forget_scissor(self) -> None:
        self._scissor_call = ()

    def _raster(self) -> None:
        render, targets, unit = self._render, self._targets, 1.0
        if render[D3DRS_DEPTHBIAS] and targets.depth:
            unit = self._passes.depth_unit(targets.depth.texture.format)
        settings = output_state.raster(output_state.read_raster(render), self._topology, targets.samples > 0, unit)
        self._context.apply(settings, "rasteriser state")

    def _write_masks(self) -> None:
        targets = self._targets
        if targets.has_dummy:
            targets.follow_write_mask()
        bound = max((index + 1 for index, image in enumerate(targets.colors) if image), default=0)
        writable = [
            (0x7 if image.texture.storage.spare_alpha else 0xF) if image and index in self.written else 0
            for index, image in enumerate(targets.colors[:bound])
        ]
        masks = output_state.write_masks(output_state.read_write_masks(self._render), tuple(writable))
        self._context.apply(masks, "write mask")

    def _depth_stencil(self) -> None:
        depth, values = self._targets.depth, output_state.read_depth_stencil(self._render)
        if depth and depth.texture.current_twins and self._targets.writes_depth():
            depth.texture.outdate_twins()
        has_stencil = bool(depth and depth.texture.format.stencil_bits)
        self._context.apply(
            output_state.depth_stencil(values, depth is not None, has_stencil), "depth or stencil state"
        )

    def _viewport(self) -> None:
        self._area = output_state.viewport_area(self._state).intersection(self._targets.bounds)[:4]
        settings = output_state.viewport(self._state.viewport, self._pretransformed)
        self._context.apply([self._targets.binding, *settings], "viewport or scissor")

    def _scissor(self) -> None:
        """OpenGL's scissor test is always on, since wide points and lines would reach past the viewport."""
        left, top, right, bottom = self._area
        if self._render[D3DRS_SCISSORTESTENABLE]:
            x1, y1, x2, y2 = read_rect(self._state.scissor)
            # A GUI comes here for every draw, and ``min`` and ``max`` would double the time.
            left, top = x1 if x1 > left else left, y1 if y1 > top else top
            right, bottom = x2 if x2 < right else right, y2 if y2 < bottom else bottom
        if left >= right or top >= bottom:
            left = top = right = bottom = 0
        call = self._set_scissor, left, top, right - left, bottom - top
        if call != self._scissor_call:
            self._calls.add(call, "viewport or scissor")
            self._scissor_call = call

    def _blend(self) -> None:
        self._context.apply(output_state.blend(output_state.read_blend(self._render), self._topology), "blending")
