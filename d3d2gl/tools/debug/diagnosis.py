"""Why a draw writes no pixel: each test is switched off, and then on again in the pipeline's order."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from d3d2gl.api.names import *
from d3d2gl.d3dx.shaders.names import D3DXPC_MATRIX_COLUMNS
from d3d2gl.tools.debug.draws import Draw
from d3d2gl.tools.debug.probes import clip_positions, on_screen, samples_passing
from d3d2gl.tools.debug.reflection import MATRIX_CLASSES
from d3d2gl.tools.debug.reports import Mistake, listed
from d3d2gl.tools.debug.state_values import RENDER, float_text

_CHECK_ALPHA = "check the alpha of the texture, the vertex colours (0xFFRRGGBB is opaque) and the material's Diffuse"


def _settings(draw: Draw, *states: int) -> str:
    return ", ".join(f"{RENDER[state].name} is {RENDER[state].meaning.text(draw.state(state))}" for state in states)


def _clipped(draw: Draw) -> Mistake:
    return Mistake(
        "clipped",
        f"the user clip planes cut everything away ({_settings(draw, D3DRS_CLIPPLANEENABLE)})",
        "check each plane's sign and space: world space for fixed function, clip space with a vertex shader",
    )


def _culled(draw: Draw) -> Mistake:
    kept = "clockwise" if draw.state(D3DRS_CULLMODE) == D3DCULL_CCW else "counter-clockwise"
    return Mistake(
        "culled",
        f"every triangle faces away and is culled ({_settings(draw, D3DRS_CULLMODE)})",
        f"list the vertices {kept} as seen on the screen, or call SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE)",
    )


def _scissored(draw: Draw) -> Mistake:
    rect = draw.device.GetScissorRect()
    return Mistake(
        "clipped",
        f"everything lies outside the scissor rectangle {rect.left, rect.top, rect.right, rect.bottom}",
        "call SetScissorRect, or turn D3DRS_SCISSORTESTENABLE off",
    )


def _fails_alpha(draw: Draw) -> Mistake:
    return Mistake(
        "alpha-test",
        f"every pixel fails the alpha test ({_settings(draw, D3DRS_ALPHAFUNC, D3DRS_ALPHAREF)})",
        f"{_CHECK_ALPHA}, or turn D3DRS_ALPHATESTENABLE off",
    )


def _fails_stencil(draw: Draw) -> Mistake:
    return Mistake(
        "stencil-test",
        f"every pixel fails the stencil test ({_settings(draw, D3DRS_STENCILFUNC, D3DRS_STENCILREF)})",
        "put the value there first, with D3DCLEAR_STENCIL or D3DRS_STENCILPASS, or turn D3DRS_STENCILENABLE off",
    )


def _fails_depth(draw: Draw) -> Mistake:
    return Mistake(
        "depth-test",
        f"every pixel fails the depth test ({_settings(draw, D3DRS_ZFUNC)})",
        "clear with D3DCLEAR_ZBUFFER and a Z of 1.0, test with D3DCMP_LESSEQUAL, keep the near plane above 0, "
        "and check that no earlier draw lies in front",
    )


#: For each test, the value of its state that lets everything pass.
_TESTS: dict[int, tuple[int, Callable[[Draw], Mistake]]] = {
    D3DRS_CLIPPLANEENABLE: (0, _clipped),
    D3DRS_CULLMODE: (D3DCULL_NONE, _culled),
    D3DRS_SCISSORTESTENABLE: (FALSE, _scissored),
    D3DRS_ALPHAFUNC: (D3DCMP_ALWAYS, _fails_alpha),
    D3DRS_STENCILENABLE: (FALSE, _fails_stencil),
    D3DRS_ZFUNC: (D3DCMP_ALWAYS, _fails_depth),
}
#: The kinds, by how far the draw gets.
PROGRESS = "zero-matrix behind-camera off-screen no-pixels clipped culled alpha-test stencil-test depth-test".split()


def _span(values: NDArray[Any]) -> str:
    return f"{float_text(values.min())} to {float_text(values.max())}"


def _outside_viewport(draw: Draw, screen: NDArray[Any], fix: str) -> Mistake:
    port, (x, y, z) = draw.device.GetViewport(), screen.T
    where = f"x runs from {_span(x)} and y from {_span(y)}"
    low, high = np.array([port.X, port.Y]) - 0.5, np.array([port.X + port.Width, port.Y + port.Height]) - 0.5
    if (screen[:, :2].max(axis=0) <= low).any() or (screen[:, :2].min(axis=0) >= high).any():
        viewport = f"{port.Width}x{port.Height} at ({port.X}, {port.Y})"
        return Mistake("off-screen", f"everything is off screen: {where}, and the viewport is {viewport}", fix)
    if z.max() < 0 or z.min() > 1:
        plane = "in front of the near plane" if z.max() < 0 else "beyond the far plane"
        return Mistake("off-screen", f"everything lies {plane}: depth runs from {_span(z)}, outside 0 to 1", fix)
    discarded = ", or the pixel shader discards them all" if draw.pixel_shader else ""
    return Mistake("no-pixels", f"the primitives cover no pixel's centre{discarded}: {where}", fix)


def _what_places(draw: Draw) -> str:
    """An effect and a constant table lay matrices out themselves, so only raw registers may need transposing."""
    if (shader := draw.reflections.get("vertex")) is None:
        return "the world, view and projection matrices"
    matrices = [each for each in shader.constants if each.type.kind in MATRIX_CLASSES]
    names = listed(each.name for each in matrices) if matrices else "constants"
    if draw.effect_pass:
        return f"the effect's {names}"
    if not shader.constants:
        return "the vertex shader's constants (for m4x4 and dp4, matrices go in transposed)"
    if any(each.type.kind == D3DXPC_MATRIX_COLUMNS for each in matrices):
        return f"the vertex shader's {names} (SetVertexShaderConstantF takes a matrix transposed; SetMatrix does not)"
    return f"the vertex shader's {names}"


@np.errstate(all="ignore")
def _misplaced(draw: Draw) -> Mistake:
    if draw.layout.pretransformed:
        fix = "give D3DFVF_XYZRHW positions in pixels, with z from 0 to 1"
        positions = draw.values(draw.layout.by_semantic["position0"], draw.sample).astype(np.float32)
        screen = np.pad(positions, ((0, 0), (0, 3)))[:, :3]
    else:
        fix, clip = f"check {_what_places(draw)}", clip_positions(draw, draw.sample)
        if not clip.any():
            return Mistake("zero-matrix", "every position becomes (0, 0, 0, 0), so a matrix is all zeros", fix)
        if (clip[:, 3] <= 0).all():
            cause = f"everything is behind the camera: w runs from {_span(clip[:, 3])}, and must be above 0"
            return Mistake("behind-camera", cause, f"{fix}. Do not mix LH and RH ones: an LH camera looks along +z")
        screen = on_screen(draw, clip[~(clip[:, 3] <= 0)])
    if np.isnan(screen).all(axis=0).any():
        return Mistake("no-pixels", "every position is NaN", fix)
    return _outside_viewport(draw, screen, fix)


def active_tests(draw: Draw) -> dict[int, int]:
    """The state of each test that is on, with the value that lets everything pass."""
    return {state: lenient for state, (lenient, _) in _TESTS.items() if draw.state(state) != lenient}


def failing_test(
    draw: Draw, tests: dict[int, int], passes: Callable[[Draw, dict[int, int]], int] = samples_passing
) -> Mistake | None:
    """For a draw of which no sample passes: the first of these tests that leaves none, if any is to blame."""
    lifted = dict(tests)
    if not lifted or not passes(draw, lifted):
        return None
    for state in tests:
        del lifted[state]
        if not lifted or not passes(draw, lifted):
            break
    return _TESTS[state][1](draw)


def diagnose(draw: Draw) -> Mistake:
    """For a draw of which no sample passes."""
    return failing_test(draw, active_tests(draw)) or _misplaced(draw)


def _is_transparent(draw: Draw) -> bool:
    source, destination = draw.state(D3DRS_SRCBLEND), draw.state(D3DRS_DESTBLEND)
    weighs_by_alpha = source == D3DBLEND_BOTHSRCALPHA or (
        source == D3DBLEND_SRCALPHA and destination in (D3DBLEND_INVSRCALPHA, D3DBLEND_ONE)
    )
    has_alpha = {D3DRS_ALPHATESTENABLE: TRUE, D3DRS_ALPHAFUNC: D3DCMP_GREATER, D3DRS_ALPHAREF: 0}
    return bool(draw.state(D3DRS_ALPHABLENDENABLE) and weighs_by_alpha and not samples_passing(draw, has_alpha))


def diagnose_colour(draw: Draw) -> Mistake | None:
    """For a draw whose samples pass: why it cannot change a colour, if it cannot."""
    if not draw.state(D3DRS_COLORWRITEENABLE) & 0x7:
        cause = f"no colour is written ({_settings(draw, D3DRS_COLORWRITEENABLE)})"
        return Mistake("no-colour", cause, "set it back to 0xF after a depth or stencil pass")
    if not draw.writes_colour:
        cause = f"blending keeps the target as it is ({_settings(draw, D3DRS_SRCBLEND, D3DRS_DESTBLEND)})"
        return Mistake("no-colour", cause, "turn D3DRS_ALPHABLENDENABLE off after a depth or stencil pass")
    if _is_transparent(draw):
        return Mistake(
            "transparent",
            f"every pixel has an alpha of 0, and is blended away ({_settings(draw, D3DRS_SRCBLEND, D3DRS_DESTBLEND)})",
            f"{_CHECK_ALPHA}, or turn D3DRS_ALPHABLENDENABLE off",
        )
    return None
