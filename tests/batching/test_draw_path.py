"""What the draw path keeps, when it lets go, and that no interrupt leaves it wrong."""

import gc
import itertools
import sys
import tracemalloc

import numpy as np
import pytest
from drawing import *
from interrupts import interrupted

from d3d2gl import *
from d3d2gl.d3dx import D3DXAssembleShader

STRIDE = 20
STRIP = D3DPT_TRIANGLESTRIP
#: A square of 2 by 2 pixels in the top left corner, in clip space.
CORNER = [floats(x, y, 0.5) for y in (1, 0.75) for x in (-1, -0.75)]
MOVED_AND_COLOURED = "vs_1_1\ndcl_position v0\nadd oPos, v0, c0\nmov oD0, c1"


def vertex_shader(device, source):
    return device.CreateVertexShader(D3DXAssembleShader(source)[0])


def constant_colour_shader(device, blue):
    source = f"ps_2_0\ndef c0, 0, 0, {blue / 255}, 1\nmov oC0, c0"
    return device.CreatePixelShader(D3DXAssembleShader(source)[0])


@pytest.mark.parametrize("indexed", [False, True])
def test_draws_that_differ_in_shader_constants_are_instances(device, indexed):
    device.SetFVF(D3DFVF_XYZ)
    device.SetVertexShader(vertex_shader(device, MOVED_AND_COLOURED))
    device.SetStreamSource(0, vertex_buffer(device, CORNER), 0, 12)
    device.SetIndices(index_buffer(device, range(4)))
    for _ in range(2):  # The first turn uploads the buffers.
        device.reset_counters()
        for n in range(8):
            device.SetVertexShaderConstantF(0, [n / 4, 0, 0, 0, n / 15, 0, 0, 1], 2)
            device.DrawIndexedPrimitive(STRIP, 0, 0, 4, 0, 2) if indexed else device.DrawPrimitive(STRIP, 0, 2)
    assert (device.counters().draw_calls, device.counters().gl_draws) == (8, 1)
    assert read(device)[0, ::2].tolist() == [BLACK | 17 * n << 16 for n in range(8)]


def test_the_draw_after_instances_has_the_last_ones_constants(device):
    device.SetFVF(D3DFVF_XYZ)
    device.SetVertexShader(vertex_shader(device, MOVED_AND_COLOURED))
    lower = [floats(x, y, 0.5) for y in (0, -1) for x in (-1, 1)]
    device.SetStreamSource(0, vertex_buffer(device, CORNER + lower), 0, 12)
    for _ in range(2):
        for colour in ([1, 0, 0, 1], [0, 0, 1, 1], [0, 1, 0, 1]):
            device.SetVertexShaderConstantF(1, colour, 1)
            device.DrawPrimitive(STRIP, 0, 2)
        device.DrawPrimitive(STRIP, 4, 2)
        assert pixel(device, 8, 12) == GREEN


def test_a_program_that_comes_back_sees_what_changed_while_it_was_away(device):
    stage_states(device, 0, COLORARG1=D3DTA_TFACTOR, COLOROP=D3DTOP_SELECTARG1)
    render_states(device, FOGTABLEMODE=D3DFOG_LINEAR, FOGSTART=0.0, FOGEND=0.1)
    other = constant_colour_shader(device, 1)
    for fog in (RED, GREEN, BLUE):
        render_states(device, FOGENABLE=False, FOGCOLOR=fog)
        device.SetPixelShader(other)
        fill(device, WHITE)
        render_states(device, FOGENABLE=True)
        device.SetPixelShader(None)
        fill(device, WHITE)
        assert pixel(device) == fog


def test_a_stream_without_a_buffer_gives_zeros_whatever_was_drawn_before(device):
    declare(device, (0, 0, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0), (1, 0, D3DDECLTYPE_D3DCOLOR, 10, 0))
    device.SetStreamSource(0, vertex_buffer(device, quad()), 0, 16)
    for colours, expected in ((vertex_buffer(device, [GREEN] * 4), GREEN), (None, 0)):
        device.SetStreamSource(1, colours, 0, 4)
        device.DrawPrimitive(STRIP, 0, 2)
        assert pixel(device) == expected


def test_instances_are_drawn_although_the_program_reads_none_of_their_data(device):
    declare(device, (0, 0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0), (1, 0, D3DDECLTYPE_FLOAT1, 5, 0))
    device.SetVertexShader(vertex_shader(device, MOVED_AND_COLOURED))
    device.SetVertexShaderConstantF(1, [0, 0, 10 / 255, 0], 1)
    render_states(device, ALPHABLENDENABLE=True, DESTBLEND=D3DBLEND_ONE)
    device.SetStreamSource(0, vertex_buffer(device, CORNER), 0, 12)
    device.SetStreamSource(1, vertex_buffer(device, [0] * 3), 0, 4)
    device.SetIndices(index_buffer(device, range(4)))
    device.SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | 3)
    device.SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 1)
    device.DrawIndexedPrimitive(STRIP, 0, 0, 4, 0, 2)
    assert pixel(device, 0, 0) == BLACK | 30


def test_a_gui_uploads_its_buffers_once(device):
    quads = [pack(colored_quad(BLACK | n, (n % 16, 0, n % 16 + 1, 16))) for n in range(64)]
    vertices = vertex_buffer(device, quads, D3DUSAGE_DYNAMIC)
    order = (4 * np.arange(64)[:, None] + (0, 1, 2, 2, 1, 3)).astype("u2")
    indices = device.CreateIndexBuffer(order.nbytes, D3DUSAGE_DYNAMIC, D3DFMT_INDEX16, D3DPOOL_DEFAULT)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertices, 0, STRIDE)
    device.SetIndices(indices)
    for frame_order in (order, order[::-1]):
        device.reset_counters()
        rewrite(vertices, b"".join(quads), 0, D3DLOCK_DISCARD)
        rewrite(indices, frame_order.tobytes(), 0, D3DLOCK_DISCARD)
        for n in range(64):
            device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 256, 6 * n, 2)
    assert read(device)[0].tolist() == [BLACK | n for n in range(16)]
    assert device.counters().bytes_uploaded < 1.1 * (256 * STRIDE + order.nbytes)


def test_a_state_block_raises_only_the_flags_of_what_it_changes(device):
    device.BeginStateBlock()
    render_states(device, CULLMODE=D3DCULL_CCW, DESTBLEND=D3DBLEND_ONE)
    device.SetPixelShaderConstantF(0, [0, 0, 0, 0], 1)
    device.SetTexture(0, None)
    block = device.EndStateBlock()
    fill(device, RED)
    block.Apply()
    assert device._state.dirty == sys.modules["d3d2gl.state.dirty"].OUTPUT


@pytest.mark.parametrize("how", ["released", "dropped"])
def test_shaders_that_are_gone_free_their_programs(device, how):
    objects, buffer = [], vertex_buffer(device, colored_quad(WHITE))
    for blue in range(12):
        device.SetPixelShader(shader := constant_colour_shader(device, blue))
        fill(device, WHITE)
        device.SetStreamSource(0, buffer, 0, STRIDE)
        device.DrawPrimitive(STRIP, 0, 2)
        assert pixel(device) == BLACK | blue
        device.SetPixelShader(None)
        if how == "released":
            shader.Release()
        objects.append(device.counters().gl_objects)
    assert objects[-1] == objects[7]


def test_a_shader_that_is_made_anew_for_each_frame_is_compiled_once(device):
    device.reset_counters()
    for _ in range(5):
        device.SetPixelShader(shader := constant_colour_shader(device, 99))
        fill(device, WHITE)
        device.SetPixelShader(None)
        shader.Release()
    assert device.counters().programs_compiled == 1


@pytest.mark.parametrize("how", ["released", "dropped"])
def test_buffers_that_are_gone_are_freed_with_no_present_while_their_partners_live(device, how):
    size, indices = 1 << 20, index_buffer(device, range(4))
    device.SetFVF(COLORED)
    device.SetIndices(indices)

    def cycle(times):
        for _ in range(times):
            buffer = device.CreateVertexBuffer(size, 0, COLORED, D3DPOOL_MANAGED)
            device.SetStreamSource(0, buffer, 0, STRIDE)
            device.DrawIndexedPrimitive(STRIP, 0, 0, 4, 0, 2)
            if how == "released":
                buffer.Release()
        return device.counters().gl_objects

    gc.disable()
    tracemalloc.start()
    try:
        assert cycle(2) == cycle(30)
        assert tracemalloc.get_traced_memory()[1] < 6 * size
    finally:
        tracemalloc.stop()
        gc.enable()


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("call", ["static", "dynamic", "user data"])
def test_an_interrupt_anywhere_in_a_draw_loses_neither_earlier_draws_nor_the_state(device, call):
    fvf = D3DFVF_XYZ | D3DFVF_DIFFUSE
    square = pack([(floats(x, y, 0.5), WHITE) for y in (1, -1) for x in (-1, 0)])
    render_states(device, LIGHTING=False, ZENABLE=False, SRCBLEND=D3DBLEND_ONE, DESTBLEND=D3DBLEND_ZERO)
    device.SetTransform(D3DTS_WORLD, translation(1))

    def draw_square():
        device.DrawPrimitiveUP(STRIP, 2, square, 16) if call == "user data" else device.DrawPrimitive(STRIP, 0, 2)

    for turn in itertools.count():
        clear(device)
        device.SetTexture(0, None)
        render_states(device, ALPHABLENDENABLE=False)
        fill(device, BLUE, (0, 0, 8, 16))
        device.SetFVF(fvf)
        device.SetTexture(0, new_texture(device, solid(BLACK | turn, 1)))
        device.SetStreamSource(0, vertex_buffer(device, [square], D3DUSAGE_DYNAMIC * (call == "dynamic")), 0, 16)
        render_states(device, ALPHABLENDENABLE=True)
        was_interrupted = interrupted(draw_square, turn)
        draw_square()
        assert read(device)[8, 4::8].tolist() == [BLUE, BLACK | turn]
        if not was_interrupted:
            break
    assert turn > 50
