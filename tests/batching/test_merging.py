"""The limits of a batch, and that no way of drawing changes a pixel or a depth."""

import numpy as np
import pytest
from drawing import *

from d3d2gl import *
from d3d2gl.d3dx import D3DXAssembleShader

STRIP, FAN, LIST = D3DPT_TRIANGLESTRIP, D3DPT_TRIANGLEFAN, D3DPT_TRIANGLELIST
#: The top left pixel, in clip space.
PIXEL = [floats(x / 8 - 17 / 16, 17 / 16 - y / 8, 0.5) for y in (0, 1) for x in (0, 1)]
EACH_PIXEL = [(n % SIZE / 8, -(n // SIZE) / 8) for n in range(SIZE * SIZE)]


@pytest.mark.parametrize("registers", [2, 17, 64, 65])
@pytest.mark.parametrize("source", ["buffer", "memory"])
def test_each_instance_gets_its_own_constants_in_batches_that_fill_up(device, registers, source):
    shader = f"vs_1_1\ndcl_position v0\nadd oPos, v0, c0\nmov oD0, c{registers - 1}"
    device.SetVertexShader(device.CreateVertexShader(D3DXAssembleShader(shader)[0]))
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, vertex_buffer(device, PIXEL), 0, 12)
    device.reset_counters()
    device._context.calls.budget = 1 << 30
    for n, (x, y) in enumerate(EACH_PIXEL):
        device.SetVertexShaderConstantF(0, [x, y, 0, 0], 1)
        device.SetVertexShaderConstantF(registers - 1, [0, 0, n / 255, 1], 1)
        device.DrawPrimitive(STRIP, 0, 2) if source == "buffer" else device.DrawPrimitiveUP(STRIP, 2, pack(PIXEL), 12)
    assert read(device).ravel().tolist() == [BLACK | n for n in range(256)]
    assert (device.counters().gl_draws < 32) == (registers <= 64)


def test_each_instance_gets_its_own_matrix_and_material_across_bursts(device):
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, vertex_buffer(device, PIXEL), 0, 12)
    for n, place in enumerate(EACH_PIXEL):
        device.SetTransform(D3DTS_WORLD, translation(*place))
        device.SetMaterial(D3DMATERIAL9(Diffuse=(0, 0, 0, 1), Emissive=(0, 0, n / 255, 1)))
        device.DrawPrimitive(STRIP, 0, 2)
    assert read(device).ravel().tolist() == [BLACK | n for n in range(256)]


def polygons(kind, corners):
    """Sixteen, each in a cell of its own, and at a slant."""
    dice, turn = np.random.default_rng(corners), np.linspace(0, -2 * np.pi, corners, endpoint=False)
    order = np.arange(corners) if kind == FAN else np.array([0, 1, -1, 2, -2, 3])[:corners]
    for cell in range(16):
        x, y = np.cos(turn) / 4 + cell % 4 / 2 - 0.75, np.sin(turn) / 4 + cell // 4 / 2 - 0.75
        jitter = dice.uniform(-0.02, 0.02, corners)
        yield np.stack([x + jitter, y - jitter, dice.uniform(0.1, 0.9, corners)], 1)[order].astype("f4")


@pytest.mark.parametrize("sizes", [(4, 4), (4, 5), (6, 3)])
@pytest.mark.parametrize("kind", [FAN, STRIP])
def test_depth_is_equal_whichever_way_a_draw_takes(kind, sizes):
    device = new_device(BackBufferWidth=128, BackBufferHeight=128)
    shapes = [pair[n % 2] for n, pair in enumerate(zip(*(polygons(kind, size) for size in sizes), strict=True))]
    starts = np.cumsum([0, *map(len, shapes)]).tolist()
    data, counting = np.concatenate(shapes).tobytes(), np.arange(6, dtype="u2")
    static, dynamic = vertex_buffer(device, [data]), vertex_buffer(device, [data], D3DUSAGE_DYNAMIC)
    indices = index_buffer(device, counting)

    def from_buffer(buffer, indexed):
        def draw_one(n):
            if buffer is dynamic:
                rewrite(buffer, data, 0, D3DLOCK_DISCARD)
            device.SetStreamSource(0, buffer, 0, 12)
            device.SetIndices(indices)
            count = len(shapes[n]) - 2
            device.DrawIndexedPrimitive(kind, starts[n], 0, 6, 0, count) if indexed else device.DrawPrimitive(
                kind, starts[n], count
            )

        return draw_one

    ways = [
        lambda n: device.DrawPrimitiveUP(kind, len(shapes[n]) - 2, shapes[n], 12),
        lambda n: device.DrawIndexedPrimitiveUP(
            kind, 0, 6, len(shapes[n]) - 2, counting, D3DFMT_INDEX16, shapes[n], 12
        ),
        *(from_buffer(buffer, indexed) for buffer in (static, dynamic) for indexed in (False, True)),
    ]
    device.SetFVF(D3DFVF_XYZ)
    render_states(device, CULLMODE=D3DCULL_NONE)
    depths = set()
    for way in ways:
        for merges in (True, False):
            device.set_merging(merges)
            clear(device)
            for n in range(16):
                way(n)
            depth = surface_to_array(device.GetDepthStencilSurface(), depth=True)
            depths.add(depth.tobytes())
    assert len(depths) == 1 and (depth < 1).mean() > 0.3


@pytest.mark.parametrize("kind", [FAN, STRIP])
def test_merged_quads_keep_their_winding_and_their_flat_colours(device, kind):
    render_states(device, SHADEMODE=D3DSHADE_FLAT)
    for n in range(2):
        corners = quad((8 * n, 0, 8 * n + 8, 16))
        order = (0, 1, 3, 2) if kind == FAN else (0, 1, 2, 3)
        draw(device, COLORED, [(corners[k], BLACK | 4 * n + i) for i, k in enumerate(order)], kind)
    assert colors(device) == {BLACK | blue for blue in ((1, 2, 5, 6) if kind == FAN else (0, 1, 4, 5))}


def test_a_batch_takes_no_draw_of_another_primitive_type(device):
    device.SetFVF(COLORED)
    corners = [(corner, RED) for corner in quad((0, 0, 8, 16))], [(corner, GREEN) for corner in quad((8, 0, 16, 16))]
    device.DrawPrimitiveUP(STRIP, 2, pack(corners[0]), 20)
    device.DrawPrimitiveUP(FAN, 2, pack([corners[1][k] for k in (0, 1, 3, 2)]), 20)
    assert covered(device, GREEN) == area(8, 0, 16, 16) and covered(device, RED) == area(0, 0, 8, 16)


@pytest.mark.parametrize("gap", [0, 6])
def test_ranges_of_one_buffer_draw_nothing_that_lies_between_them(device, gap):
    columns = [[colored_quad(BLACK | 1, (n, 0, n + 1, 1))[k] for k in (0, 1, 2, 2, 1, 3)] for n in range(16)]
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, columns), 0, 20)
    for start in range(0, 48, 6 + gap):
        device.DrawPrimitive(LIST, start, 2)
    assert covered(device) == {(x, 0) for x in range(0, 8, 1 + gap // 6)}
