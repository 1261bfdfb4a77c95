"""What merges, what ends a batch, and what is uploaded, as the counters tell it."""

import numpy as np
import pytest
from drawing import *

from d3d2gl import *
from d3d2gl.backend import buffers

QUAD = pack(colored_quad(RED, (0, 0, 4, 4)))
STRIDE = 20
#: For each primitive type, how many primitives four vertices make at most.
PRIMITIVES = {
    D3DPT_POINTLIST: 4, D3DPT_LINELIST: 2, D3DPT_LINESTRIP: 3,
    D3DPT_TRIANGLELIST: 1, D3DPT_TRIANGLESTRIP: 2, D3DPT_TRIANGLEFAN: 2,
}  # fmt: skip
INDICES = np.array([3, 1, 0, 2], "u2")


def counted(device, work):
    """The counters for a second run of the work, when what it needs has been compiled and uploaded."""
    work()
    device.reset_counters()
    work()
    return device.counters()


def draw_quad(device):
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, QUAD, STRIDE)


@pytest.mark.parametrize("kind", PRIMITIVES)
@pytest.mark.parametrize("call", ["up", "indexed up", "static", "indexed static", "dynamic", "indexed dynamic"])
def test_every_call_and_primitive_type_merges(device, call, kind):
    count = PRIMITIVES[kind]
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, [QUAD] * 20, D3DUSAGE_DYNAMIC * ("dynamic" in call)), 0, STRIDE)
    device.SetIndices(index_buffer(device, INDICES))
    draws = {
        "up": lambda n: device.DrawPrimitiveUP(kind, count, QUAD, STRIDE),
        "indexed up": lambda n: device.DrawIndexedPrimitiveUP(kind, 0, 4, count, INDICES, D3DFMT_INDEX16, QUAD, STRIDE),
        "": lambda n: device.DrawPrimitive(kind, 4 * n, count),
        "indexed": lambda n: device.DrawIndexedPrimitive(kind, 4 * n, 0, 4, 0, count),
    }
    one_draw = draws[call.removesuffix("static").removesuffix("dynamic").strip()]
    counters = counted(device, lambda: [one_draw(n) for n in range(20)])
    assert (counters.draw_calls, counters.gl_draws) == (20, 1)


def test_states_that_end_up_the_same_or_have_no_effect_break_nothing(device):
    texture = new_texture(device, solid(GREEN, 2))
    device.SetFVF(COLORED)
    device.SetTexture(0, texture)
    block = device.CreateStateBlock(D3DSBT_ALL)

    def work():
        for n in range(10):
            device.SetTexture(0, None)
            device.SetRenderState(D3DRS_ALPHABLENDENABLE, True)
            block.Apply()
            render_states(device, DESTBLEND=1 + n, FOGCOLOR=n, TEXTUREFACTOR=n, STENCILREF=n)
            device.SetTransform(D3DTS_WORLD, translation(n))
            draw_quad(device)

    assert counted(device, work).gl_draws == 1


@pytest.mark.parametrize(
    "reason, change",
    [
        ("blending", lambda device, n: render_states(device, ALPHABLENDENABLE=n)),
        ("depth or stencil state", lambda device, n: render_states(device, ZWRITEENABLE=n)),
        ("rasteriser state", lambda device, n: render_states(device, CULLMODE=1 + n)),
        ("shader", lambda device, n: render_states(device, SPECULARENABLE=n)),
        ("viewport or scissor", lambda device, n: device.SetViewport((0, 0, 8 + n, 8, 0, 1))),
        ("clear", lambda device, n: clear(device)),
    ],
)
def test_a_real_change_ends_the_batch_and_is_named(device, reason, change):
    device.SetFVF(COLORED)
    counters = counted(device, lambda: [(change(device, n % 2), draw_quad(device)) for n in range(4)])
    assert (counters.gl_draws, counters.batch_breaks, counters.programs_compiled) == (4, {reason: 3}, 0)


def test_objects_that_differ_in_world_and_material_are_instances(device):
    device.SetFVF(D3DFVF_XYZ)
    square = [floats(x, y, 0.5) for y in (1, -1) for x in (-1, -0.75)]
    device.SetStreamSource(0, vertex_buffer(device, square), 0, 12)

    def work():
        for n in range(8):
            device.SetTransform(D3DTS_WORLD, translation(n / 4))
            device.SetMaterial(D3DMATERIAL9(Diffuse=(0, 0, 0, 1), Emissive=(n / 15, 0, 0, 1)))
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)

    counters = counted(device, work)
    assert (counters.draw_calls, counters.gl_draws) == (8, 1)
    assert read(device)[8, ::2].tolist() == [BLACK | 17 * n << 16 for n in range(8)]


def test_a_ring_buffer_merges_across_its_locks(device):
    ring = device.CreateVertexBuffer(4 * len(QUAD), D3DUSAGE_DYNAMIC, COLORED, D3DPOOL_DEFAULT)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, ring, 0, STRIDE)

    def work():
        for n in range(16):
            data = pack(colored_quad(BLACK | n, (n, 0, n + 1, 16)))
            rewrite(ring, data, n % 4 * len(data), D3DLOCK_NOOVERWRITE if n % 4 else D3DLOCK_DISCARD)
            device.DrawPrimitive(D3DPT_TRIANGLESTRIP, n % 4 * 4, 2)

    assert counted(device, work).gl_draws == 1
    assert read(device)[0].tolist() == [BLACK | n for n in range(16)]


def uploaded(device, work):
    def and_send():
        work()
        clear(device)

    return counted(device, and_send).bytes_uploaded


def test_only_the_locked_bytes_of_a_buffer_are_uploaded(device):
    buffer = vertex_buffer(device, [QUAD] * 1000)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, buffer, 0, STRIDE)

    def change_two_quads():
        for offset in (80, 40_000):
            rewrite(buffer, QUAD, offset)
        device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 3998)  # A short draw would have its own vertices copied.

    def only_read():
        buffer.Lock(0, 0, D3DLOCK_READONLY)
        buffer.Unlock()
        device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)

    assert (uploaded(device, change_two_quads), uploaded(device, only_read)) == (2 * len(QUAD), 0)


def test_after_a_discard_only_what_is_drawn_is_uploaded_and_just_once(device):
    buffer = vertex_buffer(device, [QUAD] * 5000, D3DUSAGE_DYNAMIC)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, buffer, 0, STRIDE)

    def work():
        buffer.Lock(0, 0, D3DLOCK_DISCARD)
        buffer.Unlock()
        for _ in range(3):
            device.DrawPrimitive(D3DPT_TRIANGLELIST, 0, 2000)

    assert uploaded(device, work) == 6000 * STRIDE


def test_only_the_locked_rectangle_of_a_texture_is_uploaded(device):
    texture = new_texture(device, solid(RED, 64))
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, [QUAD]), 0, STRIDE)
    device.SetTexture(0, texture)

    def work():
        paint(texture, solid(GREEN, 3, 2), rect=(8, 8, 11, 10))
        device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)

    assert uploaded(device, work) == 3 * 2 * 4


def test_a_read_back_moves_the_pixels_once(device):
    assert counted(device, lambda: (fill(device, RED), read(device))).bytes_read_back == SIZE * SIZE * 4


def test_numbers_compile_no_new_programs(device):
    render_states(device, FOGENABLE=True, FOGTABLEMODE=D3DFOG_EXP, ALPHATESTENABLE=True, ALPHAFUNC=D3DCMP_GREATER)
    fill(device, RED)
    device.reset_counters()
    for n in range(10):
        render_states(device, FOGDENSITY=n / 10, FOGCOLOR=n, ALPHAREF=n)
        fill(device, RED)
    assert device.counters().programs_compiled == 0


def test_a_batch_is_bounded(device):
    device.SetFVF(COLORED)
    counters = counted(device, lambda: [draw_quad(device) for _ in range(50_000)])
    assert counters.batch_breaks["batch full"] >= 2
    assert counters.gl_draws < 50_000 / 100


def test_the_sampler_cache_is_bounded(device):
    texture = new_texture(device, solid(RED, 2))
    show(device, texture)
    before = device.counters().gl_objects
    for n in range(2000):
        sampler_states(device, BORDERCOLOR=n)
        show(device, texture)
    assert device.counters().gl_objects - before < 300


def test_the_program_cache_is_bounded_and_a_dropped_program_comes_back(monkeypatch):
    monkeypatch.setattr("d3d2gl.backend.program_cache._CACHED_PROGRAMS", 2)
    device = new_device()
    render_states(device, ALPHATESTENABLE=True, ZENABLE=False)
    objects = []
    for comparison in (D3DCMP_GREATER, D3DCMP_NOTEQUAL, D3DCMP_GREATEREQUAL) * 6:
        render_states(device, ALPHAFUNC=comparison)
        fill(device, BLACK | comparison)
        assert pixel(device) == BLACK | comparison
        objects.append(device.counters().gl_objects)
    assert objects[-1] == objects[2]
    assert 3 < device.counters().programs_compiled < 18  # Dropping the oldest would compile for every draw.


def test_a_list_long_enough_to_be_sent_in_slices_loses_no_triangle(device):
    columns = [[colored_quad(BLACK | 1, (n % 16, 0, n % 16 + 1, 1))[k] for k in (0, 1, 2, 2, 1, 3)] for n in range(16)]
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, [pack(columns) * 1000]), 0, STRIDE)
    query = device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
    query.Issue(D3DISSUE_BEGIN)
    device.DrawPrimitive(D3DPT_TRIANGLELIST, 0, 32_000)
    query.Issue(D3DISSUE_END)
    samples = np.zeros(1, "u4")
    while query.GetData(samples, 4, D3DGETDATA_FLUSH) == S_FALSE:
        pass
    assert samples[0] == 16_000


def test_thousands_of_index_ranges_are_each_checked_once(device, monkeypatch):
    ranges, checked = 3000, []
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, [QUAD]), 0, STRIDE)
    device.SetIndices(index_buffer(device, [0, 1, 2] * ranges + [999]))  # The last keeps the highest from settling it.
    check = buffers.index_extremes
    monkeypatch.setattr(buffers, "index_extremes", lambda *draw: checked.append(draw) or check(*draw))
    for _ in range(2):
        for start in range(0, 3 * ranges, 3):
            device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 4, start, 1)
    assert len(checked) == ranges


def test_the_depth_range_follows_a_change_between_pretransformed_and_other_vertices(device):
    device.SetViewport((0, 0, SIZE, SIZE, 0.5, 1))
    render_states(device, LIGHTING=False, ZFUNC=D3DCMP_ALWAYS)
    depth = device.GetDepthStencilSurface()
    for _ in range(2):  # The second time, both programs exist.
        fill(device, RED, z=0.25)
        assert surface_to_array(depth, floats=True)[8, 8, 0] == pytest.approx(0.25, abs=1e-4)
        draw(device, D3DFVF_XYZ, [floats(x, y, 0.25) for x, y in CORNERS])
        assert surface_to_array(depth, floats=True)[8, 8, 0] == pytest.approx(0.625, abs=1e-4)


def test_a_repeated_user_draw_still_unsets_a_stream_that_was_drawn_from_in_between(device):
    device.SetFVF(COLORED)
    buffer = vertex_buffer(device, [QUAD], D3DUSAGE_DYNAMIC)
    for _ in range(3):
        draw_quad(device)
    device.SetStreamSource(0, buffer, 0, STRIDE)
    device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
    draw_quad(device)
    assert device.GetStreamSource(0) == (None, 0, 0)


def test_a_repeated_user_draw_is_still_checked(device):
    device.SetFVF(COLORED)
    for _ in range(3):
        draw_quad(device)
    with refused("holds 79 bytes"):
        device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, QUAD[:-1], STRIDE)
    with pytest.raises(TypeError, match="VertexStreamZeroStride"):
        device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, QUAD, np.array([STRIDE, STRIDE]))


@pytest.mark.parametrize("rewritten", ["vertices", "indices"])
def test_a_repeated_indexed_draw_sees_what_was_written_in_between(device, rewritten):
    def square(color):
        return [(floats(x, y, 0.5), color) for y in (1, -1) for x in (-1, -0.5)]

    vertices, indices = vertex_buffer(device, square(RED) + square(GREEN)), index_buffer(device, [0, 1, 2, 3])
    render_states(device, LIGHTING=False)
    device.SetFVF(D3DFVF_XYZ | D3DFVF_DIFFUSE)
    device.SetStreamSource(0, vertices, 0, 16)
    device.SetIndices(indices)
    for n in range(4):
        if n == 2 and rewritten == "vertices":
            rewrite(vertices, pack(square(GREEN)))
        elif n == 2:
            rewrite(indices, np.arange(4, 8, dtype="u2").tobytes())
        device.SetTransform(D3DTS_WORLD, translation(n / 2))
        device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 8, 0, 2)
    assert read(device)[8, 2::4].tolist() == [RED, RED, GREEN, GREEN]
