"""Whatever a program passes, in whatever order, it gets a result, a D3DError or a TypeError that names it."""

import functools

import pytest
from robustness.api_walk import (
    Walk,
    buffer_calls,
    drawing_calls,
    object_calls,
    parameters_of,
    public_calls,
    scratch_surroundings,
)
from robustness.draw_bounds import checked_draws
from robustness.drawing_kit import *

from d3d2gl import *
from d3d2gl.backend.meshes import Feed

SEEDS = range(6)


@functools.cache
def walked(seed):
    with scratch_surroundings():
        walk = Walk(seed, wrong_share=0.7 if seed < 3 else 0.2)
        walk.run()
        walk.run(drawing_calls() + object_calls())
        walk.assert_still_draws()
    return walk.faults, walk.succeeded, {call for call, _ in walk.history}


def test_every_parameter_has_right_values():
    assert [f"{call}.{p.name}" for call in public_calls() for p, make in parameters_of(call) if not make] == []


@pytest.mark.parametrize("seed", SEEDS)
def test_a_walk_ends_in_no_other_exception_no_warning_and_no_opengl_error(seed):
    faults, _, _ = walked(seed)
    assert not faults, "\n".join(f"{kind}: {case}" for kind, case in faults.items())


def test_the_walks_make_every_call_and_most_succeed():
    succeeded, made = (set().union(*(walked(seed)[part] for seed in SEEDS)) for part in (1, 2))
    assert made == set(public_calls())
    assert len(succeeded) > 0.85 * len(made)
    assert {"DrawPrimitive", "DrawIndexedPrimitive", "StretchRect", "Reset"} <= {call.name for call in succeeded}


@pytest.mark.parametrize("seed", range(4))
def test_no_draw_makes_the_driver_read_outside_a_buffer(seed):
    with scratch_surroundings():
        walk = Walk(seed, wrong_share=0.1)
        walk.run(buffer_calls() * 20)
        walk.assert_still_draws()
    assert walk.faults == {}
    assert walk.reads_outside.draws > 50


def test_a_read_outside_a_buffer_would_be_noticed(monkeypatch):
    with checked_draws() as reads_outside:
        device = new_device()
    monkeypatch.setattr(Feed, "capacity", lambda *_: 5)
    vertices = vertex_buffer(device, quad(GREEN))
    vertices.PreLoad()
    device.SetFVF(SCREEN_FVF)
    device.SetStreamSource(0, vertices, 0, SCREEN_VERTEX.itemsize)
    device.SetIndices(index_buffer(device, [0, 1, 4]))
    device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 4, 0, 1)
    colours(device)
    assert {line.partition(": ")[2] for line in reads_outside} == {"bytes 0 to 96 of 80", "bytes 16 to 100 of 80"}
