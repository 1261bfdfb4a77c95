"""Speed never changes a pixel: merged, unmerged and freshly set-up draws give the same results."""

import functools

import numpy as np
import pytest
from drivers import paths  # noqa: F401
from robustness.drawing_kit import *
from robustness.frame_choices import LIT_FVF, STRIDE
from robustness.random_frames import Program, first_difference

from d3d2gl import *

SEEDS, STEPS = (0, 1, 3), 60
each_seed = pytest.mark.parametrize("seed", SEEDS)


@pytest.fixture(scope="module", autouse=True)
def _drop_the_devices(paths):  # noqa: F811
    yield
    merged.cache_clear()
    unmerged.cache_clear()


@functools.cache
def unmerged(seed):
    return Program(seed, merging=False).run(STEPS)


@functools.cache
def merged(seed):
    return Program(seed).run(STEPS)


@each_seed
def test_merging_changes_nothing(seed):
    assert first_difference(merged(seed), unmerged(seed)) is None
    assert len({data for _, kind, data in merged(seed).results if kind == "pixels"}) > 10  # It drew something.


def test_those_programs_did_merge_and_instance():
    def totals(programs):
        counted = [(program.device.counters(), program.instanced_calls) for program in programs]
        return np.sum([(each.draw_calls, each.gl_draws, instanced) for each, instanced in counted], axis=0).tolist()

    calls, gl_draws, instanced = totals(map(merged, SEEDS))
    assert totals(map(unmerged, SEEDS)) == [calls, calls, 0]
    assert instanced > 100 and calls - gl_draws - instanced > 50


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
        for _ in range(3):  # The first turns upload the buffers.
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
