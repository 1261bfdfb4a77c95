"""The draws that the back end makes on its own account: the gamma ramp, and measuring the driver."""

import numpy as np

from d3d2gl.api.names import *
from d3d2gl.backend import transfers, views
from d3d2gl.backend.context import SCRATCH_UNIT, Context, Setting, setting, switch
from d3d2gl.backend.framebuffers import UNCLIPPED, UNMASKED
from d3d2gl.backend.gl import floats
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.programs import Standalone
from d3d2gl.backend.queries import SampleCounter
from d3d2gl.backend.textures import Image, Texture
from d3d2gl.formats import FORMATS, PixelFormat
from d3d2gl.state.tables import CLIP_PLANE_COUNT
from d3d2gl.translate.glsl import Sources
from d3d2gl.translate.templates import render

_PLAIN = (
    *(switch(capability, False) for capability in (GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_STENCIL_TEST)),
    *(switch(GL_CLIP_DISTANCE0 + plane, False) for plane in range(CLIP_PLANE_COUNT)),
    switch(GL_SAMPLE_ALPHA_TO_COVERAGE, False),
    setting("PolygonMode", GL_FRONT_AND_BACK, GL_FILL),
    setting("DepthRange", 0.0, 1.0),
    UNCLIPPED,
    *UNMASKED,
)
#: Some drivers read depth back with only 16 bits, so the offset is raised until it moves depth by this much.
_CLEAR_MOVEMENT = 1 / 32
#: In pixels. The last is a step of the coarsest grid that OpenGL allows.
_EDGE_MARGINS = 1 / 1024, 1 / 256, 1 / 64, 1 / 16


class Passes:
    def __init__(self, context: Context, sample_counter: SampleCounter) -> None:
        self._context, self._sample_counter = context, sample_counter
        self._program: Standalone | None = None
        self._depth_units: dict[int, float] = {}

    def _cover(self, target: Image, settings: list[Setting], source: Texture | None = None, **uniforms: bytes) -> None:
        context = self._context
        self._program = self._program or Standalone(context, Sources(render("cover.glsl"), None, render("gamma.glsl")))
        target.will_draw()
        target.bind(GL_DRAW_FRAMEBUFFER, "present")
        viewport = setting("Viewport", *target.texels.whole[:4])
        context.borrow([*_PLAIN, *self._program.settings, viewport, *settings], "present")
        context.bind_texture(SCRATCH_UNIT, GL_TEXTURE_2D, source.handle if source else 0, "present")
        context.gl.Uniform1i(self._program.location("u_frame"), SCRATCH_UNIT)
        for name, value in ({"u_shift": bytes(16)} | uniforms).items():
            context.gl.Uniform4fv(self._program.location(name), len(value) // 16, value)
        with self._sample_counter.paused():
            self._program.vertex_array.render(GL_TRIANGLES, 3)

    def _probe(self, depth_format: PixelFormat, settings: list[Setting], shift: float = 0.0) -> float:
        """The depth that a draw leaves in a single pixel, or 0 if it misses. ``shift`` is in pixels, on both axes."""
        probe = Texture(self._context, depth_format, (1, 1, 1), is_target=True).image()
        writes_depth = switch(GL_DEPTH_TEST, True), setting("DepthFunc", GL_ALWAYS)
        self._cover(probe, [*writes_depth, *settings], u_shift=bytes(floats(2 * shift, 2 * shift, 0, 0)))
        return float(transfers.read_depth(probe)[0, 0])

    def apply_gamma(self, source: Image, target: Image, ramp: bytes) -> None:
        """``ramp`` is a ``D3DGAMMARAMP``."""
        frame = views.twin(source.texture, is_srgb=False) if source.texture.is_srgb else source.texture
        self._cover(target, [], frame, u_ramp=(np.frombuffer(ramp, np.uint16) / np.float32(65535)).tobytes())

    def depth_unit(self, depth_format: PixelFormat) -> float:
        """What one unit of polygon offset adds to depth. OpenGL leaves that to the driver, so it is measured."""
        if depth_format.code not in self._depth_units:
            self._depth_units[depth_format.code] = self._measure_depth_unit(depth_format)
        return self._depth_units[depth_format.code]

    def _measure_depth_unit(self, depth_format: PixelFormat) -> float:
        def depth_with(units: int) -> float:
            return self._probe(
                depth_format, [switch(GL_POLYGON_OFFSET_FILL, True), setting("PolygonOffset", 0.0, units)]
            )

        unmoved = depth_with(0)
        for bits in range(min(depth_format.depth_bits, 24) - 4, 32, 3):
            if (moved := depth_with(1 << bits) - unmoved) >= _CLEAR_MOVEMENT:
                return moved / (1 << bits)
        return 2.0**-24

    def edge_margin(self) -> float:
        """How far a top or left edge must stop short of a pixel's centre to cover it.

        Each driver has its own rule for ties, and its own grid that vertices snap to. llvmpipe's are known.
        """
        if self._context.driver.is_software:
            return _EDGE_MARGINS[0]
        enough = (margin for margin in _EDGE_MARGINS if self._probe(FORMATS[D3DFMT_D24S8], [], 0.5 - margin))
        return next(enough, _EDGE_MARGINS[0])
