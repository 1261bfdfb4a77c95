"""Speed never changes a pixel: merged, unmerged and freshly set-up draws give the same results."""

import functools

import numpy as np
import pytest
from robustness.drawing_kit import *
from robustness.random_frames import LIT_FVF, STRIDE, Program, first_difference

from d3d2gl import *

STEPS = 60
each_seed = pytest.mark.parametrize("seed", range(4))


@functools.cache
def unmerged(seed):
    return Program(seed, merging=False).run(STEPS)


@each_seed
def test_merging_changes_nothing(seed):
    merged, plain = Program(seed).run(STEPS), unmerged(seed)
    assert first_difference(merged, plain) is None
    counters, plain_counters = merged.device.counters(), plain.device.counters()
    assert counters.draw_calls == plain_counters.draw_calls == plain_counters.gl_draws
    assert counters.gl_draws < counters.draw_calls - merged.instanced_calls
    assert merged.instanced_calls > 0 == plain.instanced_calls
    assert len({data for _, kind, data in merged.results if kind == "pixels"}) > 4  # It drew something.


@each_seed
def test_setting_every_state_afresh_before_each_draw_changes_nothing(seed):
    assert first_difference(Program(seed, refreshing=True).run(STEPS), unmerged(seed)) is None


@pytest.mark.parametrize("kind", ["DrawPrimitive", "DrawIndexedPrimitive", "DrawPrimitiveUP", "DrawIndexedPrimitiveUP"])
@pytest.mark.parametrize("usage", [0, D3DUSAGE_DYNAMIC], ids=["static", "dynamic"])
def test_every_draw_call_merges_for_every_primitive_type(device, kind, usage):
    vertices, indices = bytes(8 * STRIDE), np.arange(8, dtype="u2")
    device.SetFVF(LIT_FVF)
    device.SetStreamSource(0, vertex_buffer(device, vertices, usage), 0, STRIDE)
    device.SetIndices(index_buffer(device, range(8)))
    for primitive in range(D3DPT_POINTLIST, D3DPT_TRIANGLEFAN + 1):
        for _ in range(2):  # The first turn uploads the buffers.
            device.reset_counters()
            for count in (2, 1, 2):
                arguments = {
                    "DrawPrimitive": (0, count),
                    "DrawIndexedPrimitive": (0, 0, 8, 0, count),
                    "DrawPrimitiveUP": (count, vertices, STRIDE),
                    "DrawIndexedPrimitiveUP": (0, 8, count, indices, D3DFMT_INDEX16, vertices, STRIDE),
                }
                getattr(device, kind)(primitive, *arguments[kind])
        assert (device.counters().draw_calls, device.counters().gl_draws) == (3, 1)
