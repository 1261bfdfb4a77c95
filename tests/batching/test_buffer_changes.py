"""Buffers that change between draws: rings, pools, open locks and interrupted locks."""

import itertools
import random
import sys
import tracemalloc

import numpy as np
import pytest
from drawing import *
from interrupts import interrupted

from d3d2gl import *
from d3d2gl.backend.buffers import Ranges

STRIDE = 20
STRIP, LIST = D3DPT_TRIANGLESTRIP, D3DPT_TRIANGLELIST
QUAD = np.array([0, 1, 2, 2, 1, 3], "u2")


def python_steps(work):
    steps = itertools.count()

    def trace(*_):
        next(steps)
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(previous)
    return next(steps)


def test_a_waiting_draw_keeps_its_long_index_list_when_the_buffer_is_rewritten(device):
    device.SetFVF(COLORED)
    halves = pack(colored_quad(RED, (0, 0, 8, 16)), colored_quad(GREEN, (8, 0, 16, 16)))
    vertices = device.CreateVertexBuffer(1 << 22, D3DUSAGE_DYNAMIC, COLORED, D3DPOOL_DEFAULT)
    indices = device.CreateIndexBuffer(7200, D3DUSAGE_DYNAMIC, D3DFMT_INDEX16, D3DPOOL_DEFAULT)
    device.SetStreamSource(0, rewrite(vertices, halves), 0, STRIDE)
    device.SetIndices(indices)
    fill(device, BLACK)
    device.SetStreamSource(0, vertices, 0, STRIDE)
    device._context.calls.budget = 1 << 30  # A GPU's bursts are long enough to hold both draws.
    for first in (0, 4):
        rewrite(indices, np.tile(QUAD + first, 600).tobytes(), 0, D3DLOCK_DISCARD)
        device.DrawIndexedPrimitive(LIST, 0, 0, 8, 0, 1200)
    assert quarters(device) == [RED, GREEN] * 2


def test_a_long_list_that_samples_its_own_target_is_drawn_whole_from_one_copy(device):
    target = target_texture(device)
    device.SetRenderTarget(0, target.GetSurfaceLevel(0))
    fill(device, RED, (0, 0, 8, 16))
    fill(device, GREEN, (8, 0, 16, 16))

    def half(left, u):
        corners = quad((left, 0, left + 8, 16))
        return pack([(corners[index], floats(u, 0.5)) for index in QUAD])

    device.SetFVF(TEXTURED)
    device.SetTexture(0, target)
    device.SetStreamSource(0, vertex_buffer(device, [half(0, 0.75), bytes(24 * 3 * 20000), half(8, 0.25)]), 0, 24)
    device.DrawPrimitive(LIST, 0, 20004)
    assert quarters(device) == [GREEN, RED] * 2


@pytest.mark.parametrize("kind", ["vertices", "indices"])
def test_an_interrupted_lock_does_not_hide_later_writes(device, kind):
    device.SetFVF(COLORED)
    quads = [pack(colored_quad(colour)) for colour in (RED, GREEN)]
    for turn in itertools.count():
        vertices, indices = vertex_buffer(device, quads), index_buffer(device, range(4))
        device.SetStreamSource(0, vertices, 0, STRIDE)
        device.SetIndices(indices)
        device.DrawIndexedPrimitive(STRIP, 0, 0, 8, 0, 2)
        buffer, data = (
            (vertices, quads[1] * 2) if kind == "vertices" else (indices, np.arange(4, 8, dtype="u2").tobytes())
        )
        was_interrupted = interrupted(buffer.Lock, turn)
        buffer.Unlock()
        rewrite(buffer, data)
        device.DrawIndexedPrimitive(STRIP, 0, 0, 8, 0, 2)
        assert pixel(device) == GREEN
        if not was_interrupted:
            break


@pytest.mark.parametrize("quads", [1, 900], ids=["streamed", "resident"])
def test_a_ring_with_stream_offsets_does_not_slow_down_as_it_fills(device, quads):
    data, order = pack(colored_quad(RED, (0, 0, 1, 1))) * quads, (4 * np.arange(quads)[:, None] + QUAD).astype("u2")
    vertices = device.CreateVertexBuffer(200 * len(data), D3DUSAGE_DYNAMIC, COLORED, D3DPOOL_DEFAULT)
    indices = device.CreateIndexBuffer(200 * order.nbytes, D3DUSAGE_DYNAMIC, D3DFMT_INDEX16, D3DPOOL_DEFAULT)
    device.SetFVF(COLORED)
    device.SetIndices(indices)

    def append(n):
        rewrite(vertices, data, n * len(data), D3DLOCK_NOOVERWRITE)
        rewrite(indices, order.tobytes(), n * order.nbytes, D3DLOCK_NOOVERWRITE)
        device.SetStreamSource(0, vertices, n * len(data), STRIDE)
        device.DrawIndexedPrimitive(LIST, 0, 0, 4 * quads, n * order.size, 2 * quads)

    steps = [python_steps(lambda: append(n)) for n in range(200)]  # noqa: B023
    assert min(steps[-10:]) < 1.2 * min(steps[:10])
    assert pixel(device, 0, 0) == RED


def test_draws_merge_across_locks_of_a_buffer_that_is_not_dynamic(device):
    vertices = vertex_buffer(device, colored_quad(BLACK))
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertices, 0, STRIDE)
    device.DrawPrimitive(STRIP, 0, 2)
    device.reset_counters()
    for n in range(16):
        rewrite(vertices, pack(colored_quad(BLACK | n, (n, 0, n + 1, 16))))
        device.DrawPrimitive(STRIP, 0, 2)
    assert device.counters().gl_draws == 1
    assert read(device)[8].tolist() == [BLACK | n for n in range(16)]


@pytest.mark.parametrize("triangles", [2, 4000], ids=["streamed", "resident"])
def test_a_buffer_that_is_left_locked_uploads_only_what_each_draw_reads(device, triangles):
    vertices = device.CreateVertexBuffer(1 << 20, 0, COLORED, D3DPOOL_MANAGED)
    view = vertices.Lock(0, 0, 0)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertices, 0, STRIDE)
    device.reset_counters()
    for n in range(16):
        column = pack(colored_quad(BLACK | n, (n, 0, n + 1, 16)))
        view[: (triangles + 2) * STRIDE] = column + column[-STRIDE:] * (triangles - 2)
        device.DrawPrimitive(STRIP, 0, triangles)
    assert read(device)[8].tolist() == [BLACK | n for n in range(16)]
    assert device.counters().bytes_uploaded < 16 * 4100 * STRIDE


def test_user_indices_into_a_large_array_copy_only_their_own_vertices(device):
    vertices = bytes(60000 * STRIDE) + pack(colored_quad(GREEN))
    fill(device, RED)
    tracemalloc.start()
    try:
        device.DrawIndexedPrimitiveUP(LIST, 60000, 4, 2, QUAD + 60000, D3DFMT_INDEX16, vertices, STRIDE)
        assert tracemalloc.get_traced_memory()[1] < len(vertices) // 10
    finally:
        tracemalloc.stop()
    assert colors(device) == {GREEN}


def test_ranges_hold_what_a_set_of_bytes_would():
    dice, ranges, expected = random.Random(0), Ranges(), set()
    for _ in range(500):
        start = dice.randrange(60)
        end = dice.randint(start + 1, start + 9)
        assert [n for low, high in ranges.within(start, end) for n in range(low, high)] == sorted(
            expected & set(range(start, end))
        )
        if dice.random() < 0.5:
            ranges.add(start, end)
            expected |= set(range(start, end))
        else:
            ranges.cut(start, end)
            expected -= set(range(start, end))
        assert ranges.byte_count() == len(expected) and bool(ranges) == bool(expected)
        assert all(low < high for low, high in ranges.within(0, 99))


class Points:
    """Random locks and point draws, beside the picture that they must give."""

    COUNT = 12000
    VERTEX = np.dtype([("position", "f4", 4), ("color", "u4")])

    def __init__(self, device, seed):
        self.device, self.dice, self.arrays = device, random.Random(seed), np.random.default_rng(seed)
        self.expected, self.open_locks = np.full((SIZE, SIZE), BLACK), []
        usages = 0, D3DUSAGE_DYNAMIC
        self.vertices = {
            device.CreateVertexBuffer(self.COUNT * STRIDE, u, 0, 0): self.points(self.COUNT) for u in usages
        }
        self.indices = {
            device.CreateIndexBuffer(2 * self.COUNT, u, D3DFMT_INDEX16, 0): self.order(self.COUNT) for u in usages
        }
        for buffer, model in (self.vertices | self.indices).items():
            rewrite(buffer, model.tobytes())
        device.SetFVF(COLORED)

    def points(self, count):
        points = np.ones(count, self.VERTEX)
        points["position"][:, :2] = self.arrays.integers(0, SIZE, (count, 2))
        points["color"] = self.arrays.integers(BLACK, WHITE, count)
        return points

    def order(self, count):
        return self.arrays.integers(0, self.dice.choice([20, 20, 3000, self.COUNT + 50]), count).astype("u2")

    def lock(self):
        choose = self.dice.choice
        models, make = choose([(self.vertices, self.points), (self.indices, self.order)])
        buffer, (start, count) = choose(list(models)), choose([(0, self.COUNT), (0, 9), (5, 20), (4000, 5000)])
        size, flags = models[buffer].itemsize, choose([0, D3DLOCK_NOOVERWRITE, D3DLOCK_DISCARD])
        view = buffer.Lock(start * size, count * size, flags)
        self.open_locks.append((buffer, view, models[buffer][start : start + count], make))
        if self.dice.random() < 0.8:
            self.unlock()

    def unlock(self):
        if self.open_locks:
            self.write()
            self.open_locks.pop()[0].Unlock()

    def write(self):
        for _, view, model, make in self.open_locks[-1:]:
            model[:] = make(len(model))
            view[:] = model.tobytes()

    def draw(self):
        device, choose = self.device, self.dice.choice
        vertices, indices, skipped = choose(list(self.vertices)), choose([None, *self.indices]), choose([0, 0, 3])
        base, start, count = choose([0, 0, 7, 4000, self.COUNT - 10]), choose([0, 4000]), choose([8, 8, 8, 5000])
        device.SetStreamSource(0, vertices, skipped * STRIDE, STRIDE)
        if indices:
            device.SetIndices(indices)
            device.DrawIndexedPrimitive(D3DPT_POINTLIST, base, 0, 0, start, count)
        else:
            device.DrawPrimitive(D3DPT_POINTLIST, base, count)
        read_ones = skipped + base + (self.indices[indices][start : start + count] if indices else np.arange(count))
        points = self.vertices[vertices][read_ones[read_ones < self.COUNT]]
        x, y = points["position"][:, :2].astype(int).T
        self.expected[y, x] = points["color"]


@pytest.mark.parametrize("seed", range(2))
def test_draws_between_random_locks_see_what_was_written(device, seed):
    points = Points(device, seed)
    for _ in range(60):
        for _ in range(6):
            points.dice.choice([points.lock, points.unlock, points.write, *[points.draw] * 5])()
        assert np.array_equal(read(device), points.expected)
