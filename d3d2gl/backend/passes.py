"""The draws that the back end makes on its own account: the gamma ramp, and measuring the driver."""

from typing import Any

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.backend import transfers, views
from d3d2gl.backend.context import SCRATCH_UNIT, Context
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.output_state import overridden, setting, switch
from d3d2gl.backend.programs import Linked
from d3d2gl.backend.queries import Queries
from d3d2gl.backend.textures import Image, Texture
from d3d2gl.formats import FORMATS, PixelFormat
from d3d2gl.state import dirty
from d3d2gl.state.tables import CLIP_PLANE_COUNT
from d3d2gl.translate.glsl import Sources
from d3d2gl.translate.templates import render

_PLAIN = frozenset({
    *(switch(capability, False) for capability in (GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST)),
    *(switch(GL_CLIP_DISTANCE0 + plane, False) for plane in range(CLIP_PLANE_COUNT)),
    switch(GL_SAMPLE_ALPHA_TO_COVERAGE, False),
    setting("PolygonMode", GL_FRONT_AND_BACK, GL_FILL),
})  # fmt: skip
_WRITING_DEPTH = overridden(_PLAIN, [switch(GL_DEPTH_TEST, True), setting("DepthFunc", GL_ALWAYS)])
#: Some drivers read depth back with only 16 bits, so the offset is raised until it moves depth by this much.
_CLEAR_MOVEMENT = 1 / 32
#: In pixels. The last is a step of the coarsest grid that OpenGL allows.
_EDGE_MARGINS = 1 / 1024, 1 / 256, 1 / 64, 1 / 16


class _Cover(Linked):
    """A program that draws one triangle over the whole viewport."""

    def __init__(self, context: Context, fragment: str) -> None:
        super().__init__(context, Sources(render("cover.glsl"), None, render(fragment)))
        self.array: Any = context.mgl.vertex_array(self.object, [])
        self._array_handle = context.objects.adopt(self.array)
        self.assign_unit("u_frame", SCRATCH_UNIT)


class Passes:
    def __init__(self, context: Context, queries: Queries) -> None:
        self._context, self._queries = context, queries
        self._programs: dict[str, _Cover] = {}
        self._depth_units: dict[int, float] = {}

    def _cover(self, target: Image, fragment: str, source: Texture | None, offset: float, **uniforms: bytes) -> None:
        context, texels = self._context, target.texels
        program = self._programs.get(fragment) or self._programs.setdefault(fragment, _Cover(context, fragment))
        target.will_draw()
        target.aim(texels.whole, "present")
        context.state.dirty |= dirty.DEPTH_BIAS
        context.output.borrow(_WRITING_DEPTH if target.texture.is_depth else _PLAIN)
        context.output.set_viewport(0, 0, texels.width, texels.height, 0.0, 1.0)
        context.output.set_polygon_offset(0.0, offset)
        if source:
            source.bind_for_editing("present")
        with self._queries.paused():
            context.sync("present")
            for name, value in uniforms.items():
                program.object[name].write(value)
            program.array.render(GL_TRIANGLES, 3)

    def _probe(self, depth_format: PixelFormat, offset: float = 0.0, shift: float = 0.0, z: float = 0.5) -> float:
        """The depth that a draw leaves in a single pixel, or 0 if it misses. ``shift`` is in pixels, on both axes."""
        probe = Texture(self._context, depth_format, (1, 1, 1), is_target=True).image()
        moved = np.array([2 * shift, 2 * shift, 2 * z - 1, 0], np.float32)
        self._cover(probe, "depth_only.glsl", None, offset, u_shift=moved.tobytes())
        return float(transfers.read_depth(probe)[0, 0])

    def apply_gamma(self, source: Image, target: Image, ramp: bytes) -> None:
        """``ramp`` is a ``D3DGAMMARAMP``."""
        frame = views.twin(source.texture, is_srgb=False) if source.texture.is_srgb else source.texture
        levels = np.frombuffer(ramp, np.uint16) / np.float32(65535)
        self._cover(target, "gamma.glsl", frame, 0.0, u_ramp=levels.tobytes())

    def depth_unit(self, depth_format: PixelFormat) -> float:
        """What one unit of polygon offset adds to depth, or 0 if that depends on the depth, as it does for floats.

        OpenGL leaves the unit to the driver, and a driver may keep any format as floats. So it is measured.
        """
        if depth_format.code not in self._depth_units:
            self._depth_units[depth_format.code] = self._measure_depth_unit(depth_format)
        return self._depth_units[depth_format.code]

    def _measure_depth_unit(self, depth_format: PixelFormat) -> float:
        def movement(units: int, z: float) -> float:
            return self._probe(depth_format, units, z=z) - z

        for bits in range(min(depth_format.depth_bits, 24) - 4, 32, 3):
            if (moved := movement(1 << bits, 0.5)) >= _CLEAR_MOVEMENT:
                return moved / (1 << bits) if movement(1 << bits, 1 / 16) > moved / 2 else 0.0
        return 2.0**-24

    def edge_margin(self) -> float:
        """How far a top or left edge must stop short of a pixel's centre to cover it.

        Each driver has its own rule for ties, and its own grid that vertices snap to. llvmpipe's are known.
        """
        if self._context.driver.is_software:
            return _EDGE_MARGINS[0]
        enough = (margin for margin in _EDGE_MARGINS if self._probe(FORMATS[D3DFMT_D24S8], shift=0.5 - margin))
        return next(enough, _EDGE_MARGINS[0])
