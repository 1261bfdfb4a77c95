"""After any call, whatever a draw derives from the state is either the same or flagged as changed.

No shader is compiled here, so this reaches far more states than the tests that compare pixels can.
"""

import pytest
from robustness.api_walk import Walk, public_calls, scratch_surroundings

from d3d2gl import *
from d3d2gl.backend import output_state
from d3d2gl.state import dirty
from d3d2gl.translate import program_key, uniforms
from d3d2gl.translate.shapes import LINES, POINTS, TRIANGLES

CHANGING = ("Set", "LightEnable", "MultiplyTransform", "Apply", "CreateStateBlock", "CreateVertex", "CreatePixelShader")


def derived(state):
    """By name: the flags of which one must be raised when it changes, and its value."""
    slots = uniforms.UNIFORMS | uniforms.TABLES | {"u_pixel_float": uniforms.pixel_floats(state, 16)}
    keys = [program_key.program_key(state, topology) for topology in (POINTS, LINES, TRIANGLES)]
    return {
        **{name: (uniform.dirty, uniform.read(state)) for name, uniform in slots.items()},
        "blend": (dirty.BLEND, output_state.read_blend(state.render)),
        "masks": (dirty.WRITE_MASKS, output_state.read_write_masks(state.render)),
        "raster": (dirty.RASTER, output_state.read_raster(state.render)),
        "depth": (dirty.DEPTH_STENCIL, output_state.read_depth_stencil(state.render)),
        "record": (dirty.OBJECT, state.world_and_material.tobytes()),
        "area": (dirty.VIEWPORT | dirty.SCISSOR, output_state.drawn_area(state)),
        "textures": (dirty.TEXTURES, list(state.textures.values())),
        "streams": (dirty.STREAMS, list(state.streams.values())),
        "shaders": (dirty.SHADERS, (state.layout, state.vertex_shader, state.pixel_shader)),
        "program": (dirty.PROGRAM_CHOICE, keys),
    }


def unnoticed_changes(seed):
    walk = Walk(seed, wrong_share=0)
    state, unnoticed, keys_by_fingerprint = walk.device._state, [], {}
    calls = [call for call in public_calls() if str(call).startswith("IDirect3D") and call.name.startswith(CHANGING)]
    calls += [call for call in calls if call.name in ("SetRenderState", "SetTextureStageState")] * 15
    before, parts = derived(state), {flag: read(state) for flag, read in program_key.FINGERPRINTS.items()}
    for call in walk.random.choices(calls, k=600):
        state.dirty = 0
        walk.step(call)
        after = derived(state)
        raised = state.dirty | (dirty.OUTPUT if state.dirty & dirty.TARGETS else 0)
        if after["program"] != before["program"]:  # It has other clip planes, and other uniforms for them.
            raised |= dirty.CLIP_PLANES
        missed = [name for name, (flags, value) in after.items() if value != before[name][1] and not raised & flags]
        # As the program cache does, it takes a part anew only when the part's flag is raised.
        parts |= {flag: read(state) for flag, read in program_key.FINGERPRINTS.items() if raised & flag}
        fingerprint = *parts.values(), after["shaders"]
        if keys_by_fingerprint.setdefault(fingerprint, after["program"]) != after["program"]:
            missed.append("fingerprint")
        unnoticed += [(name, str(call), walk.history[-1][1]) for name in missed]
        before = after
    return unnoticed


@pytest.mark.parametrize("seed", range(10))
def test_no_change_goes_unnoticed(seed):
    with scratch_surroundings():
        assert unnoticed_changes(seed) == []
