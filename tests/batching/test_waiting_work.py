"""What an ordinary frame does waits in the call list, goes through moderngl, and fills no cache for good."""

import gc
import sys

import numpy as np
import pytest
from drawing import *

from d3d2gl import *
from d3d2gl.backend import framebuffers, index_parts, lease, meshes, output, program_cache

STRIP = D3DPT_TRIANGLESTRIP


def samples(query):
    answer = np.zeros(1, "u4")
    while query.GetData(answer, 4, D3DGETDATA_FLUSH) == S_FALSE:
        pass
    return int(answer[0])


def test_a_frame_that_reads_nothing_back_takes_the_context_a_handful_of_times(device, monkeypatch):
    queries = [device.CreateQuery(D3DQUERYTYPE_OCCLUSION) for _ in range(20)]
    event, back, small = device.CreateQuery(D3DQUERYTYPE_EVENT), device.GetRenderTarget(0), target_texture(device, 4)
    atlas, ring = new_texture(device, solid(RED, 8)), vertex_buffer(device, [bytes(1 << 17)], D3DUSAGE_DYNAMIC)
    ring.PreLoad()

    def frame():
        for n, query in enumerate(queries):
            device.SetRenderTarget(0, small.GetSurfaceLevel(0))
            clear(device, BLACK | n)
            device.SetRenderTarget(0, back)
            device.StretchRect(small.GetSurfaceLevel(0), None, back, (0, 0, 4, 4))
            paint(atlas, solid(BLACK | n, 1), rect=(0, 0, 1, 1))
            query.Issue(D3DISSUE_BEGIN)
            show(device, atlas, rect=(0, 8, 1 + n % 16, 9))
            query.Issue(D3DISSUE_END)
        event.Issue(D3DISSUE_END)

    frame()
    entries, enter = [], lease.enter
    monkeypatch.setattr(lease, "enter", lambda native: entries.append(native) or enter(native))
    frame()
    assert len(entries) <= 4
    assert [samples(query) for query in reversed(queries)] == [1 + n % 16 for n in reversed(range(20))]
    assert len(entries) <= 5
    assert pixel(device, 1, 1) == BLACK | 19


def test_moderngl_makes_the_draws(device):
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, colored_quad(RED)), 0, 20)
    device.SetIndices(index_buffer(device, range(4)))
    user_draw = STRIP, 2, pack(colored_quad(RED)), 20
    for call, arguments in (
        (device.DrawPrimitive, (STRIP, 0, 2)),
        (device.DrawIndexedPrimitive, (STRIP, 0, 0, 4, 0, 2)),
        (device.DrawPrimitiveUP, user_draw),
    ):
        call(*arguments)
        function = device._context.calls[-1][0]
        assert (function.__name__, type(function.__self__).__name__) == ("render", "VertexArray")


@pytest.mark.parametrize("flags", [0, D3DLOCK_NOOVERWRITE, D3DLOCK_DISCARD])
@pytest.mark.parametrize("usage", [0, D3DUSAGE_DYNAMIC])
@pytest.mark.parametrize("vertices", [4, 4000], ids=["streamed", "resident"])
def test_a_write_never_reaches_a_draw_that_came_before_it(device, usage, flags, vertices):
    buffer = device.CreateVertexBuffer(3 * vertices * 20, usage, COLORED, D3DPOOL_DEFAULT)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, buffer, 0, 20)
    device._context.calls.budget = 1 << 30
    for n in range(16):
        column = pack(colored_quad(BLACK | n, (n, 0, n + 1, 16)))
        rewrite(buffer, column + column[-20:] * (vertices - 4), 20 * vertices, flags)
        device.DrawPrimitive(STRIP, vertices, vertices - 2)
    assert read(device)[8].tolist() == [BLACK | n for n in range(16)]


def test_the_processor_writes_only_to_memory_that_no_draw_has_read(device):
    """Apple's driver stalls on glBufferSubData if any part of the buffer is in use."""
    ring = device.CreateVertexBuffer(1 << 18, D3DUSAGE_DYNAMIC, COLORED, D3DPOOL_DEFAULT)
    declare(device, (0, 0, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0), (1, 0, D3DDECLTYPE_D3DCOLOR, 10, 0))
    device.SetStreamSource(0, vertex_buffer(device, [quad((n, 0, n + 1, 16)) for n in range(16)]), 0, 16)
    device.SetStreamSource(1, ring, 0, 4)
    for n in range(16):
        rewrite(ring, pack([BLACK | n] * 4), 16 * n, D3DLOCK_NOOVERWRITE if n % 8 else D3DLOCK_DISCARD)
        device.DrawPrimitive(STRIP, 4 * n, 2)
        device._context.calls.budget = 1 << 30
    names = [getattr(function, "__name__", "") for function, *_ in device._context.calls]
    assert "copy_buffer" in names and {names[n - 1] for n, name in enumerate(names) if name == "write"} == {"orphan"}
    assert read(device)[8].tolist() == [BLACK | n for n in range(16)]


@pytest.mark.parametrize("side", [2, 256], ids=["queued", "sent at once"])
def test_a_texture_patch_never_reaches_a_draw_that_came_before_it(device, side):
    texture = new_texture(device, solid(RED, 256))
    for n in range(4):
        paint(texture, solid(BLACK | n, side), rect=(0, 0, side, side))
        show(device, texture, (0, 0, 1 / 256, 1 / 256), (4 * n, 0, 4 * n + 4, 16))
    assert read(device)[8, ::4].tolist() == [BLACK | n for n in range(4)]


@pytest.mark.parametrize("streams", [1, 2])
def test_ever_new_offsets_need_one_vertex_array(device, streams):
    columns = [colored_quad(BLACK | n, (n, 0, n + 1, 16)) for n in range(16)]
    buffer = vertex_buffer(device, [[column, bytes(4 * n)] for n, column in enumerate(columns)])
    declare(
        device, (0, 0, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0), (streams - 1, 16, D3DDECLTYPE_D3DCOLOR, 10, 0)
    )
    for n in range(16):
        for stream in range(streams):
            device.SetStreamSource(stream, buffer, 80 * n + 2 * n * (n - 1), 20)
        device.DrawPrimitive(STRIP, 0, 2)
    assert read(device)[8].tolist() == [BLACK | n for n in range(16)] and len(buffer._storage.meshes) == 1


def test_an_offset_of_whole_vertices_moves_the_end_of_the_buffer_too(device, tolerated):
    buffer = vertex_buffer(device, [colored_quad(RED), colored_quad(GREEN)])
    device.SetFVF(COLORED)
    device.SetIndices(index_buffer(device, range(4)))
    for offset, base, expected in ((0, 4, GREEN), (80, 0, GREEN), (80, 4, BLACK), (0, 0, RED), (160, 0, BLACK)):
        clear(device)
        device.SetStreamSource(0, buffer, offset, 20)
        device.DrawIndexedPrimitive(STRIP, base, 0, 4, 0, 2)
        assert colors(device) == {expected}
    assert len(tolerated) == 2


def test_values_that_are_new_in_every_frame_take_no_memory(device):
    buffer = vertex_buffer(device, [bytes(12 * 600)])
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, buffer, 0, 12)
    device.LightEnable(0, True)
    render_states(
        device, STENCILENABLE=True, SCISSORTESTENABLE=True, ALPHABLENDENABLE=True, SRCBLEND=D3DBLEND_BLENDFACTOR
    )

    def draws(numbers):
        for n in numbers:
            device.SetLight(0, D3DLIGHT9(D3DLIGHT_DIRECTIONAL, Direction=D3DVECTOR(n, 1, 1)))
            device.SetScissorRect((0, 0, 1, n))
            device.SetTransform(D3DTS_VIEW, translation(n))
            render_states(device, STENCILREF=n, BLENDFACTOR=n, SLOPESCALEDEPTHBIAS=0.0, FOGEND=float(n))
            device.DrawPrimitive(STRIP, n % 499, 1 + n % 7)
        read(device)
        gc.collect()
        return sys.getallocatedblocks()

    assert -draws(range(200)) + draws(range(200, 2200)) < 200


def test_full_caches_let_go_and_the_picture_stays_right(monkeypatch):
    for module, name in (
        (meshes, "_CACHED_MESHES"), (meshes, "_CACHED_STREAMED_ARRAYS"), (output, "_CACHED_WAYS"),
        (framebuffers, "_CACHED_FRAMEBUFFERS"), (program_cache, "_CACHED_CHOICES"), (index_parts, "_BUDGET"),
    ):  # fmt: skip
        monkeypatch.setattr(module, name, 2)
    device = new_device()
    back, targets = device.GetRenderTarget(0), [new_target(device) for _ in range(16)]
    quads = [vertex_buffer(device, colored_quad(BLACK | n)) for n in range(16)]
    device.SetFVF(COLORED)
    render_states(device, ZENABLE=False)
    for n in range(16):
        device.SetRenderTarget(0, targets[n])
        render_states(device, COLORWRITEENABLE=n | 12, WRAP15=n)
        device.DrawPrimitiveUP(STRIP, 2, pack([(corner, RED, bytes(4 * n)) for corner in quad()]), 20 + 4 * n)
        device.SetStreamSource(0, quads[n], 0, 20)
        device.SetIndices(index_buffer(device, [0, 1, 2, 3, 99]))
        device.DrawIndexedPrimitive(STRIP, 0, 0, 4, 0, 2)
        device.StretchRect(targets[n], (0, 0, 1, 1), back, (n, 0, n + 1, 1))
    assert read(device, back)[0].tolist() == [BLACK | n for n in range(16)]
    context, renderer = device._context, device._renderer
    caches = context.framebuffers, context.index_parts, renderer.meshes.known, renderer.meshes._streaming
    assert max(map(len, (*caches, renderer.programs._choices, context.output._wanted))) <= 3


def test_ever_new_ranges_of_indices_are_not_all_remembered(monkeypatch):
    monkeypatch.setattr(index_parts, "_BUDGET", 2000)
    device = new_device()
    clear(device)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, colored_quad(RED)), 0, 20)
    device.SetIndices(index_buffer(device, [0, 1, 2, 3] * 32 + [99]))  # The last has each range looked at.
    for first in range(0, 128, 4):
        device.DrawIndexedPrimitive(STRIP, 0, 0, 4, first, 2)
    assert len(device._context.index_parts) < 8 and pixel(device) == RED


def test_uniforms_are_bound_at_offsets_that_the_driver_allows(device):
    """llvmpipe would take the others too."""
    device.SetFVF(D3DFVF_XYZ)
    for n in range(3):
        render_states(device, AMBIENT=n)
        device.SetTransform(D3DTS_VIEW, translation(n))
        device.SetTransform(D3DTS_WORLD, translation(n))
        draw(device, None, [floats(x, y, 0.5) for x, y in CORNERS])
    offsets = [call[2] for call in device._context.calls if getattr(call[0], "__name__", "") == "bind_to_uniform_block"]
    assert len(offsets) >= 9 and not any(offset % device._context.driver.uniform_alignment for offset in offsets)


def test_a_released_target_takes_its_framebuffers_with_it(device):
    back = device.GetRenderTarget(0)

    def cycle(times):
        for _ in range(times):
            device.SetRenderTarget(0, target := new_target(device))
            fill(device, RED)
            device.SetRenderTarget(0, back)
            device.StretchRect(target, None, back, None)
            fill(device, GREEN, (0, 0, 1, 1))
            target.Release()
        return device.counters().gl_objects

    assert cycle(2) == cycle(10)


def test_work_without_a_draw_or_a_present_is_sent_in_time(device):
    query = device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
    for _ in range(4000):
        query.Issue(D3DISSUE_BEGIN)
        query.Issue(D3DISSUE_END)
    assert len(device._context.calls) < 4000


def test_overlapping_queries_each_count_their_own_draws_when_they_are_polled(device):
    device._context.driver = (driver := device._context.driver)._replace(is_llvmpipe=False)
    try:
        first, second, third = queries = [device.CreateQuery(D3DQUERYTYPE_OCCLUSION) for _ in range(3)]
        steps = (first, D3DISSUE_BEGIN), (second, D3DISSUE_BEGIN), (first, D3DISSUE_END), (second, D3DISSUE_END)
        for n, (query, flags) in enumerate([*steps, (third, D3DISSUE_BEGIN), (third, D3DISSUE_END)] * 200):
            query.Issue(flags)
            fill(device, RED, (0, 0, 1 << n % 6 % 5, 1))
        assert list(map(samples, queries)) == [1 + 2, 2 + 4, 16]
    finally:
        device._context.driver = driver


def test_timestamps_follow_each_other_and_a_driver_without_a_timer_refuses_them(device):
    stamps, answer, times = [device.CreateQuery(D3DQUERYTYPE_TIMESTAMP) for _ in range(3)], np.zeros(1, "u8"), []
    for stamp in stamps:
        stamp.Issue(D3DISSUE_END)
    for stamp in stamps:
        while stamp.GetData(answer, 8, D3DGETDATA_FLUSH) == S_FALSE:
            pass
        times.append(int(answer[0]))
    assert times == sorted(times) and 0 <= times[2] - times[0] < min(times[0], 1e10)
    other = new_device()
    other._context.driver = other._context.driver._replace(has_timer=False)
    for kind in (D3DQUERYTYPE_TIMESTAMP, D3DQUERYTYPE_TIMESTAMPFREQ, D3DQUERYTYPE_TIMESTAMPDISJOINT):
        with refused("no timer", code=D3DERR_NOTAVAILABLE):
            other.CreateQuery(kind)
