"""The two draws that the back end makes on its own account."""

import numpy as np

from d3d2gl.backend import transfers
from d3d2gl.backend.context import SCRATCH_UNIT, Context, Setting, setting, switch
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.programs import Linked
from d3d2gl.backend.queries import SampleCounter
from d3d2gl.backend.textures import UNCLIPPED, UNMASKED, Image, Texture
from d3d2gl.formats import PixelFormat
from d3d2gl.state.tables import CLIP_PLANE_COUNT
from d3d2gl.translate.glsl import Sources
from d3d2gl.translate.templates import render

_PLAIN = (
    *(switch(capability, False) for capability in (GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST)),
    *(switch(GL_CLIP_DISTANCE0 + plane, False) for plane in range(CLIP_PLANE_COUNT)),
    setting("PolygonMode", GL_FRONT_AND_BACK, GL_FILL),
    setting("DepthRange", 0.0, 1.0),
    UNCLIPPED,
    *UNMASKED,
)
_MEASURED_UNITS = 1024


class Passes:
    def __init__(self, context: Context, sample_counter: SampleCounter) -> None:
        self._context, self._sample_counter = context, sample_counter
        self._program: Linked | None = None
        self._depth_units: dict[int, float] = {}

    def _cover(self, target: Image, settings: list[Setting], source: Texture | None = None, ramp: bytes = b"") -> None:
        context = self._context
        self._program = self._program or Linked(context, Sources(render("cover.glsl"), None, render("gamma.glsl")))
        target.will_draw()
        target.bind(GL_DRAW_FRAMEBUFFER, "present")
        viewport = setting("Viewport", *target.texels.whole[:4])
        context.borrow([*_PLAIN, *self._program.settings, viewport, *settings], "present")
        context.gl.Uniform1i(self._program.location("u_frame"), SCRATCH_UNIT)
        if source:
            source.bind_for_editing("present")
            context.gl.Uniform4fv(self._program.location("u_ramp"), len(ramp) // 16, ramp)
        with self._sample_counter.paused():
            self._program.vertex_array.render(GL_TRIANGLES, 3)

    def apply_gamma(self, source: Image, target: Image, ramp: bytes) -> None:
        """``ramp`` is a ``D3DGAMMARAMP``."""
        self._cover(target, [], source.texture, (np.frombuffer(ramp, np.uint16) / np.float32(65535)).tobytes())

    def depth_unit(self, depth_format: PixelFormat) -> float:
        """What one unit of polygon offset adds to depth. OpenGL leaves that to the driver, so it is measured."""
        if depth_format.code not in self._depth_units:
            probe = Texture(self._context, depth_format, (1, 1, 1), is_target=True).image()
            offset = [switch(GL_POLYGON_OFFSET_FILL, True), setting("PolygonOffset", 0.0, _MEASURED_UNITS)]
            self._cover(probe, [switch(GL_DEPTH_TEST, True), setting("DepthFunc", GL_ALWAYS), *offset])
            moved = float(transfers.read_rgba(probe)[0, 0, 0, 0]) - 0.5
            self._depth_units[depth_format.code] = moved / _MEASURED_UNITS if moved > 0 else 2.0**-24
        return self._depth_units[depth_format.code]
