"""What one draw does at one pixel, for ``inspect --pixel``."""

import functools
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl import surface_to_array
from d3d2gl.api.names import *
from d3d2gl.hlsl import Trace, Watch, origin_of
from d3d2gl.source.files import SourceError
from d3d2gl.tools.debug.depth import check_fit
from d3d2gl.tools.debug.diagnosis import active_tests, failing_test
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.probes import Trial, samples_passing
from d3d2gl.tools.inspector.shaders import ShaderReader
from d3d2gl.tools.inspector.states import vector_text
from d3d2gl.tools.inspector.targets import Plane, read_plane

#: The values as the shader leaves them
_UNALTERED = dict.fromkeys((D3DRS_ALPHABLENDENABLE, D3DRS_FOGENABLE, D3DRS_SRGBWRITEENABLE, D3DRS_STENCILENABLE), FALSE)
_REJECTIONS = {
    "clipped": "A clip plane cuts the draw away here.",
    "culled": "The triangles here face away, and are culled.",
    "alpha-test": "The pixel fails the alpha test.",
    "stencil-test": "The pixel fails the stencil test.",
    "depth-test": "The pixel fails the depth test.",
}
MOST_VALUES = 2000
#: How many runs are read back at once
_STRIP_LENGTH = 32


class _Fragment:
    """Of the draw's fragments at a pixel, the one that the depth test leaves, drawn to a float target of our own."""

    def __init__(self, draw: Draw, trial: Trial, x: int, y: int) -> None:
        self._draw, self._trial, self._rect = draw, trial, (x, y, x + 1, y + 1)
        device, size = draw.device, draw.bounding_surface.GetDesc()
        self._target, self._strip = (
            trial.own(device.CreateRenderTarget(width, height, D3DFMT_A32B32G32R32F, 0, 0, False))
            for width, height in ((size.Width, size.Height), (_STRIP_LENGTH, 1))
        )
        self._tests_depth = draw.tests_depth and not check_fit(draw)
        self._depth = float(read_plane(draw.depth_surface, Plane.DEPTH)[y, x, 0]) if self._tests_depth else 1.0
        trial.set_depth_surface(
            trial.own(device.CreateDepthStencilSurface(size.Width, size.Height, D3DFMT_D24S8, 0, 0, False))
        )
        trial.set_target(self._target)

    def choose(self, writes_depth: bool) -> None:
        """From here on, each run of the draw leaves that fragment's output in the pixel, whatever the shader."""
        trial, draw = self._trial, self._draw
        trial.set_states(_UNALTERED)
        if not self._tests_depth:
            trial.set_states({D3DRS_ZENABLE: FALSE})
            return
        trial.device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, self._depth, 0)
        trial.set_states({D3DRS_ZWRITEENABLE: writes_depth})
        if not trial.count_samples():  # Every fragment is hidden, so take the nearest.
            is_reversed = draw.state(D3DRS_ZFUNC) in (D3DCMP_GREATER, D3DCMP_GREATEREQUAL)
            trial.device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, float(not is_reversed), 0)
            trial.set_states(
                {D3DRS_ZFUNC: D3DCMP_GREATEREQUAL if is_reversed else D3DCMP_LESSEQUAL, D3DRS_ZWRITEENABLE: TRUE}
            )
            trial.run()
        if draw.state(D3DRS_ZWRITEENABLE):
            trial.set_states({D3DRS_ZFUNC: D3DCMP_EQUAL, D3DRS_ZWRITEENABLE: FALSE})

    def admit_any_output(self) -> None:
        """For another shader, whose alpha means nothing and which a driver may give a slightly different depth."""
        self._trial.set_states({D3DRS_ALPHATESTENABLE: FALSE})
        if not self._trial.count_samples():
            self._trial.set_states({D3DRS_ZENABLE: FALSE})

    def run(self, slot: int) -> None:
        self._trial.run()
        self._trial.device.StretchRect(self._target, self._rect, self._strip, (slot, 0, slot + 1, 1), D3DTEXF_NONE)

    def outputs(self) -> NDArray[np.float32]:
        """A row for each slot."""
        return np.asarray(surface_to_array(self._strip, floats=True)[0])


@functools.lru_cache(maxsize=64)
def _traced(code: bytes) -> Trace | str:
    """Or why there is none."""
    if (origin := origin_of(code)) is None:
        return "This shader was not compiled from HLSL in this run, so it has no statements to show."
    try:
        return origin.traced()
    except SourceError as error:
        return f"This shader is too large to follow: {error.cause}."


def _value_text(type_name: str, numbers: list[float]) -> str:
    shown = numbers[: int(type_name[-1]) if type_name[-1].isdecimal() else 1]
    return ", ".join(str(bool(each)).lower() for each in shown) if type_name.startswith("bool") else vector_text(shown)


def _values(trace: Trace, fragment: _Fragment, device: Any) -> Iterator[tuple[Watch, list[float]]]:
    """In the order in which the shader computes them."""
    for first in itertools.count(0, _STRIP_LENGTH // 2):
        for slot in range(_STRIP_LENGTH):
            device.SetPixelShaderConstantF(trace.selector, (first + slot // 2, slot % 2, 0, 0), 1)
            fragment.run(slot)
        for numbers, (index, *_) in fragment.outputs().reshape(-1, 2, 4).tolist():
            if not 0 <= index < len(trace.watches):
                return
            yield trace.watches[round(index)], numbers


def _statements(draw: Draw, trial: Trial, fragment: _Fragment, reader: ShaderReader) -> dict[str, Any]:
    device, code = draw.device, draw.reflections["pixel"].code
    if isinstance(trace := _traced(code), str):
        return {"note": trace}
    trial.callback(device.SetPixelShaderConstantF, trace.selector, device.GetPixelShaderConstantF(trace.selector, 1), 1)
    trial.set_pixel_shader(trial.own(device.CreatePixelShader(trace.code)))
    fragment.admit_any_output()
    values = list(itertools.islice(_values(trace, fragment, device), MOST_VALUES + 1))
    steps = [watch._asdict() | {"value": _value_text(watch.type, numbers)} for watch, numbers in values[:MOST_VALUES]]
    note = f"These are only the first {MOST_VALUES} values." if len(values) > MOST_VALUES else None
    return {"steps": steps, "files": reader.files(code), "note": note}


def _is_in_scissor(draw: Draw, x: int, y: int) -> bool:
    rect = draw.device.GetScissorRect()
    return not draw.state(D3DRS_SCISSORTESTENABLE) or (rect.left <= x < rect.right and rect.top <= y < rect.bottom)


def _covers_unshaded(draw: Draw, tests: dict[int, int]) -> bool:
    with Trial(draw) as trial:
        trial.set_pixel_shader(None)
        return bool(samples_passing(draw, tests))


def _rejection(draw: Draw, tests: dict[int, int]) -> str | None:
    mistake = None if samples_passing(draw) else failing_test(draw, tests)
    return _REJECTIONS[mistake.kind] if mistake else None


def examine_pixel(draw: Draw, x: int, y: int, reader: ShaderReader) -> dict[str, Any] | None:
    """None if the draw does not cover that pixel of its render target."""
    size = draw.bounding_surface.GetDesc()
    if x >= size.Width or y >= size.Height:
        return None
    is_in_scissor, writes_depth = _is_in_scissor(draw, x, y), bool(draw.state(D3DRS_ZWRITEENABLE))
    tests = {state: value for state, value in active_tests(draw).items() if state != D3DRS_SCISSORTESTENABLE}
    with Trial(draw) as trial:
        trial.set_scissor((x, y, x + 1, y + 1))
        is_discarded = not samples_passing(draw, tests)
        if is_discarded and not (draw.pixel_shader and _covers_unshaded(draw, tests)):
            return None
        rejection = "The pixel shader discards the pixel." if is_discarded else _rejection(draw, tests)
        found = {"x": x, "y": y, "rejection": rejection if is_in_scissor else "The pixel is outside the scissor."}
        fragment = _Fragment(draw, trial, x, y)
        if is_discarded:
            trial.set_pixel_shader(None)
        for state in tests.keys() & {D3DRS_CLIPPLANEENABLE, D3DRS_CULLMODE, D3DRS_ALPHAFUNC}:
            if not samples_passing(draw, tests | {state: draw.state(state)}):
                trial.set_states({state: tests[state]})
        fragment.choose(writes_depth)
        if not is_discarded:
            fragment.run(0)
            found["output"] = vector_text(fragment.outputs()[0].tolist())
        return found | (_statements(draw, trial, fragment, reader) if draw.pixel_shader else {})
