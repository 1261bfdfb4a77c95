"""What a d3d2gl device has beyond Direct3D's methods. These names are in ``snake_case``."""

from typing import TYPE_CHECKING

from d3d2gl.api import arguments
from d3d2gl.api.errors import invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.counters import Counters
from d3d2gl.frontend.device.base import DeviceBase
from d3d2gl.frontend.gate import guarded
from d3d2gl.translate.shapes import PRIMITIVE_TYPES

if TYPE_CHECKING:
    from d3d2gl.translate.glsl import Sources


class Extensions(DeviceBase):
    @guarded
    def counters(self) -> Counters:
        """What the device has done since it was created, or since ``reset_counters``."""
        return self._context.read_counters()

    @guarded
    def reset_counters(self) -> None:
        self._context.reset_counters()

    @guarded
    def set_merging(self, enabled: bool) -> None:
        """Off, every draw call becomes its own OpenGL draw. The picture is the same."""
        self._context.batcher.end("merging")
        self._context.batcher.merges = bool(arguments.integer(enabled, "enabled"))

    @guarded
    def pause_queries(self, paused: bool) -> None:
        """While paused, draws count in none of the occlusion queries that were open before. It is meant for tools."""
        self._renderer.queries.set_aside(bool(arguments.integer(paused, "paused")))

    @guarded
    def glsl(self, primitive_type: int = D3DPT_TRIANGLELIST) -> "Sources":
        """The GLSL that a draw of this type would use now."""
        if arguments.integer(primitive_type, "primitive_type") not in PRIMITIVE_TYPES:
            raise invalid_call(f"glsl: primitive_type is {primitive_type}; it must be a D3DPT_*")
        topology, _ = PRIMITIVE_TYPES[arguments.integer(primitive_type, "primitive_type")]
        return self._renderer.programs.find(topology).program.sources
