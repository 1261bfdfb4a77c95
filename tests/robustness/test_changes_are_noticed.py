"""After any call, whatever a draw derives from the state is either the same or flagged as changed.

No shader is compiled here, so this reaches far more states than the tests that compare pixels can.
"""

from unittest import mock

import pytest
from robustness.api_walk import Walk, public_calls, scratch_surroundings

from d3d2gl import *
from d3d2gl.backend import output_state
from d3d2gl.state import dirty, words
from d3d2gl.translate import program_key, uniforms
from d3d2gl.translate.shapes import LINES, POINTS, TRIANGLES

TARGETS = output_state.target_traits((0xF,) * 4, True, True, True)
PROGRAM = output_state.program_traits((0, 1, 2, 3), 0, False, False)
CHANGING = ("Set", "LightEnable", "MultiplyTransform", "Apply", "CreateStateBlock", "CreateVertex", "CreatePixelShader")


def derived(state):
    """By name: the flags of which one must be raised when it changes, and its value."""
    keys = [program_key.program_key(state, topology) for topology in (POINTS, LINES, TRIANGLES)]
    settings, numbers = output_state.for_draws(state.render, TARGETS, PROGRAM, TRIANGLES)
    return {
        **{name: (each.dirty, each.read(state, 512)) for name, each in (uniforms.BLOCKS | uniforms.TABLES).items()},
        "settings": (dirty.OUTPUT, settings),
        "numbers": (dirty.OUTPUT | dirty.OUTPUT_NUMBERS, [number(mock.sentinel, state.words) for number in numbers]),
        "record": (dirty.OBJECT, state.world_and_material.tobytes()),
        "area": (dirty.VIEWPORT | dirty.SCISSOR, output_state.drawn_area(state)),
        "textures": (dirty.TEXTURES, list(state.textures.values())),
        "streams": (dirty.STREAMS, (state.streams[:], state.offsets[:])),
        "shaders": (dirty.SHADERS, (state.layout, state.vertex_shader, state.pixel_shader)),
        "program": (state.selection, keys),
    }


def unnoticed_changes(seed):
    walk = Walk(seed, wrong_share=0)
    state, unnoticed, cached = walk.device._state, [], {}
    calls = [call for call in public_calls() if str(call).startswith("IDirect3D") and call.name.startswith(CHANGING)]
    calls += [call for call in calls if call.name in ("SetRenderState", "SetTextureStageState")] * 15
    before = derived(state)
    for call in walk.random.choices(calls, k=400):
        state.dirty = 0
        walk.step(call)
        after, raised = derived(state), state.dirty
        missed = [name for name, (flags, value) in after.items() if value != before[name][1] and not raised & flags]
        cache_keys = {
            "program": (state.fingerprint.tobytes(), after["shaders"]),
            "settings": state.words[words.OUTPUT].tobytes(),
        }
        for name, key in cache_keys.items():
            if cached.setdefault(key, after[name][1]) != after[name][1]:
                missed.append(f"the key of the {name}")
        unnoticed += [(name, str(call), walk.history[-1][1]) for name in missed]
        before = after
    return unnoticed


@pytest.mark.parametrize("seed", range(10))
def test_no_change_goes_unnoticed(seed):
    with scratch_surroundings():
        assert unnoticed_changes(seed) == []
