"""The steps that set OpenGL's output state: blending, depth and stencil, the rasteriser, the viewport and the masks."""

from d3d2gl.api.names import *
from d3d2gl.backend import output_state
from d3d2gl.backend.calls import Call
from d3d2gl.backend.context import Context, Setting
from d3d2gl.backend.output_state import read_rect
from d3d2gl.backend.passes import Passes
from d3d2gl.backend.regions import Box
from d3d2gl.backend.setting_groups import SettingGroup, Values
from d3d2gl.backend.targets import Targets
from d3d2gl.state.dirty import *

_KEPT_SCISSORS = 4096


class Output:
    def __init__(self, context: Context, targets: Targets, passes: Passes) -> None:
        self._context, self._state, self._targets, self._passes = context, context.state, targets, passes
        self._render, self._calls = context.state.render, context.calls
        #: The targets that the program writes.
        self.written: list[int] = []
        self._topology, self._pretransformed = 0, False
        #: The part of the viewport that lies in the targets.
        self._area = Box(0, 0, 0, 0)
        self._scissor_call: Call = ()
        #: By the scissor rectangle, while the area stays the same.
        self._scissor_calls: dict[bytes | None, Call] = {}
        self._raster = SettingGroup(context, output_state.read_raster, self._raster_settings, "rasteriser state")
        self._blend = SettingGroup(context, output_state.read_blend, self._blend_settings, "blending")
        self._depth = SettingGroup(
            context, output_state.read_depth_stencil, self._depth_settings, "depth or stencil state"
        )
        self.steps = [
            (WRITE_MASKS, self._write_masks),  # It may change the targets, so it is the first.
            (DEPTH_STENCIL, self._depth_stencil),
            (VIEWPORT, self._viewport),
            (VIEWPORT | SCISSOR, self._scissor),
            (BLEND, self._blend.update),
        ]
        #: Apart from the rest, because it may have to measure the driver.
        self.raster_step = RASTER, self._raster.update

    def set_primitives(self, topology: int, pretransformed: bool) -> int:
        """Returns the dirty flags that this calls for."""
        flags = VIEWPORT * (pretransformed != self._pretransformed)
        if topology != self._topology:
            self._raster.forget()
            self._blend.forget()
            flags |= RASTER | BLEND
        self._topology, self._pretransformed = topology, pretransformed
        return flags

    def forget(self) -> None:
        """Follows a change of targets, or of OpenGL's state by someone else."""
        self._scissor_call = ()
        for group in (self._raster, self._blend, self._depth):
            group.forget()

    def _raster_settings(self, values: Values) -> list[Setting]:
        targets, unit = self._targets, 1.0
        if self._render[D3DRS_DEPTHBIAS] and targets.depth:
            unit = self._passes.depth_unit(targets.depth.texture.format)
        return output_state.raster(values, self._topology, targets.samples > 0, unit)

    def _blend_settings(self, values: Values) -> list[Setting]:
        return output_state.blend(values, self._topology)

    def _depth_settings(self, values: Values) -> list[Setting]:
        depth = self._targets.depth
        return output_state.depth_stencil(values, depth is not None, bool(depth and depth.texture.format.stencil_bits))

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
        depth = self._targets.depth
        if depth and depth.texture.current_twins and self._targets.writes_depth():
            depth.texture.outdate_twins()
        self._depth.update()

    def _viewport(self) -> None:
        area = output_state.viewport_area(self._state).intersection(self._targets.bounds)
        if area != self._area:
            self._area, self._scissor_calls = area, {}
        settings = output_state.viewport(self._state.viewport, self._pretransformed)
        self._context.apply([self._targets.binding, *settings], "viewport or scissor")

    def _scissor(self) -> None:
        """OpenGL's scissor test is always on, since wide points and lines would reach past the viewport."""
        rectangle = self._state.scissor if self._render[D3DRS_SCISSORTESTENABLE] else None
        call = self._scissor_calls.get(rectangle) or self._new_scissor_call(rectangle)
        if call != self._scissor_call:
            calls = self._calls
            calls.waiting.append(call)
            calls.change = calls.change or "viewport or scissor"
            self._scissor_call = call

    def _new_scissor_call(self, rectangle: bytes | None) -> Call:
        area = self._area.intersection(Box(*read_rect(rectangle))) if rectangle else self._area
        if len(self._scissor_calls) >= _KEPT_SCISSORS:
            self._scissor_calls.clear()
        place = (0, 0, 0, 0) if area.is_empty else (area.left, area.top, area.width, area.height)
        call = self._scissor_calls[rectangle] = self._context.gl.Scissor, *place
        return call
