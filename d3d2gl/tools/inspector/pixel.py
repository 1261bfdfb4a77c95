"""What one draw does at one pixel, for ``inspect --pixel``.

The primitives that cover the pixel are drawn again one by one, against a copy of the depth and stencil, so each meets
the tests as it did. With multisampling, that is done for each sample.
"""

import functools
import itertools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from d3d2gl.api.names import *
from d3d2gl.d3dx import D3DXAssembleShader
from d3d2gl.tools.debug.depth import check_fit
from d3d2gl.tools.debug.diagnosis import active_tests, failing_test
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.probes import Trial
from d3d2gl.tools.inspector.pixel_probe import PixelProbe
from d3d2gl.tools.inspector.primitives import Primitive, Primitives
from d3d2gl.tools.inspector.shaders import ShaderReader
from d3d2gl.tools.inspector.tracing import follow

#: By how far the fragment gets
_REJECTIONS = {
    "scissored": "lies outside the scissor rectangle",
    "clipped": "is cut away by a clip plane",
    "culled": "faces away, and is culled",
    "discarded": "is discarded by the pixel shader",
    "alpha-test": "fails the alpha test",
    "stencil-test": "fails the stencil test",
    "depth-test": "fails the depth test",
}
MOST_FRAGMENTS, _MOST_FOLLOWED = 256, 8


@dataclass
class _Fragment:
    primitive: Primitive
    obstacle: str | None
    #: The samples at which it passes every test, and those of them at which no later one does
    passed: set[int] = field(default_factory=set)
    kept: set[int] = field(default_factory=set)

    @property
    def progress(self) -> int:
        return list(_REJECTIONS).index(self.obstacle) if self.obstacle else len(_REJECTIONS)

    def described(self) -> dict[str, Any]:
        fate = {"rejection": _REJECTIONS.get(self.obstacle or ""), "passed": len(self.passed), "kept": len(self.kept)}
        return self.primitive._asdict() | fate


def _depth_copy(draw: Draw, trial: Trial, multisampling: int) -> Any:
    if not (draw.depth_surface and (draw.state(D3DRS_ZENABLE) or draw.state(D3DRS_STENCILENABLE))) or check_fit(draw):
        return None
    device, size, is_in_scene = draw.device, draw.depth_surface.GetDesc(), False
    copy = trial.own(device.CreateDepthStencilSurface(size.Width, size.Height, size.Format, multisampling, 0, False))
    with suppress(D3DError):  # Depth cannot be copied within a scene.
        device.EndScene()
        is_in_scene = True
    try:
        device.StretchRect(draw.depth_surface, None, copy, None, D3DTEXF_NONE)
    finally:
        if is_in_scene:
            device.BeginScene()
    return copy


def _tests(draw: Draw) -> dict[int, int]:
    """The scissor is ours, and keeps the trials to the pixel."""
    return {state: value for state, value in active_tests(draw).items() if state != D3DRS_SCISSORTESTENABLE}


@functools.cache
def _opaque_shader() -> bytes:
    """It discards nothing, and leaves every sample even with alpha to coverage."""
    source = "ps_2_0 \n def c0, 1, 1, 1, 1 \n mov oC0, c0"
    return bytes(D3DXAssembleShader(source, len(source), None, None, 0)[0].GetBufferPointer())


@contextmanager
def _covering_only(draw: Draw, untested: dict[int, int]) -> Iterator[None]:
    with Trial(draw) as trial:
        trial.set_states(untested)
        trial.set_pixel_shader(trial.own(draw.device.CreatePixelShader(_opaque_shader())))
        yield


def _is_in_scissor(draw: Draw, x: int, y: int) -> bool:
    rect = draw.device.GetScissorRect()
    return not draw.state(D3DRS_SCISSORTESTENABLE) or (rect.left <= x < rect.right and rect.top <= y < rect.bottom)


def _replay(
    primitives: Primitives, covering: list[Primitive], probe: PixelProbe, writing: dict[int, int]
) -> list[_Fragment]:
    """``writing`` has the application's states for writing depth and stencil."""
    fragments: list[_Fragment] = []
    for primitive in covering:
        part, fragment = primitives.alone(primitive), _Fragment(primitive, None)
        if not probe.is_written(part, {}):
            mistake = failing_test(part, _tests(part), probe.is_written)
            fragment.obstacle = mistake.kind if mistake else "discarded"
        for mask in probe.masks:
            if probe.is_written(part, writing | {D3DRS_MULTISAMPLEMASK: mask}):
                fragment.passed.add(mask)
        fragment.kept |= fragment.passed
        for earlier in fragments:
            earlier.kept -= fragment.passed
        fragments.append(fragment)
    return fragments


def _worth_following(draw: Draw, fragments: list[_Fragment]) -> list[_Fragment]:
    """Those that the pixel's colour comes from, or else those that get furthest."""
    blends, furthest = draw.state(D3DRS_ALPHABLENDENABLE), max(each.progress for each in fragments)
    shown = [each for each in fragments if each.kept or (blends and each.passed)]
    return (shown or [each for each in fragments if each.progress == furthest])[-_MOST_FOLLOWED:]


def _examine(draw: Draw, x: int, y: int, reader: ShaderReader) -> dict[str, Any] | None:
    writing = {state: draw.state(state) for state in (D3DRS_ZWRITEENABLE, D3DRS_STENCILWRITEMASK)}
    is_in_scissor, untested = _is_in_scissor(draw, x, y), _tests(draw) | {D3DRS_ALPHATESTENABLE: FALSE}
    with Trial(draw) as trial:
        trial.set_scissor((x, y, x + 1, y + 1))
        primitives = Primitives(draw, trial)
        with _covering_only(draw, untested):
            near = list(itertools.islice(primitives.passing(), MOST_FRAGMENTS + 1))
        if not near:
            return None
        probe = PixelProbe(draw, trial, x, y)
        trial.set_depth_surface(_depth_copy(draw, trial, probe.multisampling))
        trial.set_target(probe.surface)
        with _covering_only(draw, untested):
            covering = [each for each in near[:MOST_FRAGMENTS] if probe.is_written(primitives.alone(each), {})]
        if not covering:
            return None
        if is_in_scissor:
            fragments = _replay(primitives, covering, probe, writing)
        else:
            fragments = [_Fragment(primitive, "scissored") for primitive in covering]
        trial.set_depth_surface(None)
        trial.set_states(untested)
        wanted = [each.primitive for each in _worth_following(draw, fragments)]
        followed = {primitive: follow(primitives.alone(primitive), probe, reader) for primitive in wanted}
    is_cut_short = len(near) > MOST_FRAGMENTS
    return {
        "samples": probe.samples,
        "rejection": _REJECTIONS.get(max(fragments, key=lambda each: each.progress).obstacle or ""),
        "note": f"Only the first {MOST_FRAGMENTS} primitives at the pixel were examined." * is_cut_short,
        "fragments": [each.described() | followed.get(each.primitive, {}) for each in fragments],
    }


def examine_pixel(draw: Draw, x: int, y: int, reader: ShaderReader) -> dict[str, Any] | None:
    """None if the draw does not cover that pixel of its render target."""
    size = draw.bounding_surface.GetDesc()
    if x >= size.Width or y >= size.Height:
        return None
    try:
        found = _examine(draw, x, y, reader)
    except D3DError as error:
        found = {"note": f"The draw could not be examined at this pixel: {error}", "fragments": []}
    return found and {"x": x, "y": y} | found
