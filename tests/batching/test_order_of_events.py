"""What one call leaves behind for a later one: bindings, copies, dirty flags and places in the burst."""

import numpy as np
import pytest
from drawing import *

from d3d2gl import *
from d3d2gl.d3dx import D3DXAssembleShader

STRIP, LIST = D3DPT_TRIANGLESTRIP, D3DPT_TRIANGLELIST
INTZ = int.from_bytes(b"INTZ", "little")
LEFT, RIGHT = (0, 0, 8, 16), (8, 0, 16, 16)


def set_vertex_shader(device, body):
    device.SetVertexShader(device.CreateVertexShader(D3DXAssembleShader(f"vs_2_0\ndcl_position v0\n{body}")[0]))


def strip(left, right):
    """Of the whole height, in clip space."""
    return [floats(x, y, 0.5) for y in (1.5, -1.5) for x in (left, right)]


def triangles(color, rect):
    return [colored_quad(color, rect)[corner] for corner in (0, 1, 2, 2, 1, 3)]


def halves(device):
    return read(device)[8, 4::8].tolist()


@pytest.mark.parametrize("between", ["nothing", "a clear", "a draw past the end"])
def test_depth_that_is_written_between_two_reads_of_it_is_seen(device, tolerated, between):
    depth = device.CreateTexture(SIZE, SIZE, 1, D3DUSAGE_DEPTHSTENCIL, INTZ, D3DPOOL_DEFAULT)
    device.SetDepthStencilSurface(depth.GetSurfaceLevel(0))
    clear(device)
    render_states(device, ZWRITEENABLE=False, ZFUNC=D3DCMP_ALWAYS)
    show(device, depth)
    device.SetTexture(0, None)
    if between == "a clear":
        device.Clear(0, None, D3DCLEAR_TARGET, BLACK, 1.0, 0)
    elif between == "a draw past the end":
        device.SetStreamSource(0, vertex_buffer(device, [bytes(24)]), 0, 24)
        device.DrawPrimitive(STRIP, 9, 2)
    render_states(device, ZWRITEENABLE=True)
    fill(device, RED, z=0.25)
    render_states(device, ZWRITEENABLE=False)
    show(device, depth)
    assert pixel(device) == near(0x40404040)


def test_a_depth_texture_that_is_attached_again_is_sampled_through_a_copy(device):
    """llvmpipe would draw the same picture from the texture itself, but OpenGL leaves that undefined."""
    depth = device.CreateTexture(SIZE, SIZE, 1, D3DUSAGE_DEPTHSTENCIL, INTZ, D3DPOOL_DEFAULT)
    render_states(device, ZWRITEENABLE=False, ZFUNC=D3DCMP_ALWAYS)
    for surface in (depth.GetSurfaceLevel(0), None, None, depth.GetSurfaceLevel(0)):
        device.SetDepthStencilSurface(surface)
        show(device, depth)
        assert (device._renderer._units._units[0].binding is depth._storage.binding) == (surface is None)


@pytest.mark.parametrize("instances", [2, 3])
def test_the_draw_after_a_few_instances_has_the_last_ones_constants(device, instances):
    device.SetFVF(D3DFVF_XYZ)
    set_vertex_shader(device, "mov oPos, v0\nmov oD0, c0")
    device.SetStreamSource(0, vertex_buffer(device, strip(-1.5, 0) + strip(0, 1.5)), 0, 12)
    for n in range(1, instances + 1):
        device.SetVertexShaderConstantF(0, [0, 0, n / 255, 1], 1)
        device.DrawPrimitive(STRIP, 0, 2)
    device.DrawPrimitive(STRIP, 4, 2)
    assert halves(device) == [BLACK | instances] * 2


def test_a_shaders_constants_outlast_the_burst_that_brought_them(device):
    set_vertex_shader(device, "mov oPos, v0\nmov oD0, c0")
    for color in ([1, 0, 0, 1], [0, 1, 0, 1]):
        device.SetVertexShaderConstantF(0, color, 1)
        draw(device, D3DFVF_XYZ, strip(-1.5, 0) if color[0] else strip(0, 1.5))
    assert halves(device) == [RED, GREEN]
    draw(device, D3DFVF_XYZ, strip(-1.5, 0))
    device.SetVertexShaderConstantF(0, [0, 0, 1, 1], 1)
    draw(device, D3DFVF_XYZ, strip(0, 1.5))
    assert halves(device) == [GREEN, BLUE]


def test_wide_user_indices_follow_an_odd_number_of_narrow_ones(device):
    device.SetFVF(COLORED)
    for _ in range(2):  # The first turn makes the vertex arrays, which ends the burst.
        clear(device)
        for color, dtype, kind, rect in ((RED, "u2", D3DFMT_INDEX16, LEFT), (GREEN, "u4", D3DFMT_INDEX32, RIGHT)):
            indices = np.array([0, 1, 2, 2, 1, 3, 0, 0, 0], dtype)
            device.DrawIndexedPrimitiveUP(LIST, 0, 4, 3, indices, kind, pack(colored_quad(color, rect)), 20)
    assert covered(device, RED) == area(*LEFT) and covered(device, GREEN) == area(*RIGHT)


def test_neighbouring_ranges_of_indices_keep_their_own_base_vertices(device):
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, colored_quad(RED, LEFT) + colored_quad(GREEN, RIGHT)), 0, 20)
    device.SetIndices(index_buffer(device, [0, 1, 2, 2, 1, 3] * 2))
    for n in range(2):
        device.DrawIndexedPrimitive(LIST, 4 * n, 0, 4, 6 * n, 2)
    assert halves(device) == [RED, GREEN]


def test_a_long_list_that_starts_within_its_buffer_is_drawn_from_there(device):
    nothing = bytes(20 * 30_000)
    device.SetFVF(COLORED)
    vertices = [triangles(RED, LEFT), nothing, triangles(GREEN, RIGHT)]
    device.SetStreamSource(0, vertex_buffer(device, vertices), 0, 20)
    device.DrawPrimitive(LIST, 6, 10_002)
    assert halves(device) == [BLACK, GREEN]


def test_a_lock_that_reaches_past_an_earlier_one_is_uploaded_whole(device):
    declare(device, (0, 0, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0), (1, 0, D3DDECLTYPE_D3DCOLOR, 10, 0))
    device.SetStreamSource(0, vertex_buffer(device, quad()), 0, 16)
    device.SetStreamSource(1, colors_buffer := vertex_buffer(device, [RED] * 8), 0, 4)
    device.DrawPrimitive(STRIP, 0, 2)
    for count in (2, 4):
        rewrite(colors_buffer, pack([GREEN] * count))
    device.DrawPrimitive(STRIP, 0, 2)
    assert colors(device) == {GREEN}


def test_the_last_instances_have_their_data_when_they_share_it_with_fewer_than_the_rest(device):
    declare(device, (0, 0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0), (1, 0, D3DDECLTYPE_D3DCOLOR, 10, 0))
    set_vertex_shader(device, "dcl_color v1\nmov oPos, v0\nmov oD0, v1")
    data = device.CreateVertexBuffer(1 << 20, D3DUSAGE_DYNAMIC, 0, D3DPOOL_DEFAULT)  # So long that it goes by parts
    device.SetStreamSource(0, vertex_buffer(device, strip(-1.5, 1.5)), 0, 12)
    device.SetStreamSource(1, rewrite(data, pack(RED, GREEN), 0, D3DLOCK_DISCARD), 0, 4)
    device.SetIndices(index_buffer(device, range(4)))
    device.SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | 3)
    device.SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 2)
    device.DrawIndexedPrimitive(STRIP, 0, 0, 4, 0, 2)
    assert pixel(device) == GREEN


def test_a_sampler_state_that_was_set_while_nothing_sampled_it_takes_effect(device):
    texture = new_texture(device, [[RED, GREEN]])
    for mode, expected in ((D3DTADDRESS_WRAP, RED), (D3DTADDRESS_CLAMP, GREEN)) * 2:
        device.SetTexture(0, None)
        sampler_states(device, ADDRESSU=mode)
        fill(device, BLUE)
        show(device, texture, (1, 0, 1.5, 1))
        assert pixel(device) == expected


def test_the_depth_bias_follows_a_change_of_depth_surface(device):
    render_states(device, DEPTHBIAS=0.125)
    formats = D3DFMT_D32F_LOCKABLE, D3DFMT_D16, D3DFMT_D24S8
    surfaces = [device.CreateDepthStencilSurface(SIZE, SIZE, each, 0, 0, False) for each in formats]
    for depth in surfaces * 2:  # The first turn ends the burst for each, after which all is looked at again.
        device.SetDepthStencilSurface(depth)
        device.Clear(0, None, D3DCLEAR_ZBUFFER, 0, 1.0, 0)
        fill(device, RED, z=0.25)
    assert [surface_to_array(depth, depth=True)[8, 8] for depth in surfaces] == pytest.approx([0.375] * 3, abs=1e-3)


def test_a_query_does_not_count_the_draws_that_measure_the_depth_bias():
    device, samples = new_device(), bytearray(4)
    query = device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
    clear(device)
    render_states(device, DEPTHBIAS=0.125)
    query.Issue(D3DISSUE_BEGIN)
    fill(device, RED, LEFT)
    query.Issue(D3DISSUE_END)
    assert (query.GetData(samples, 4, D3DGETDATA_FLUSH), samples) == (S_OK, pack(8 * 16))


def test_the_most_detailed_level_is_the_coarser_of_the_samplers_and_the_textures(device):
    texture = device.CreateTexture(16, 16, 5, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    for level in range(5):
        paint(texture, solid(BLACK | level, 16 >> level), level)
    for lod, most in ((1, 2), (2, 1), (2, 3)):
        texture.SetLOD(lod)
        sampler_states(device, MIPFILTER=D3DTEXF_POINT, MAXMIPLEVEL=most)
        show(device, texture)
        assert pixel(device) == BLACK | max(lod, most)


def test_each_winding_has_its_own_stencil_function(device):
    render_states(device, STENCILENABLE=True, TWOSIDEDSTENCILMODE=True, CULLMODE=D3DCULL_NONE)
    for front, back, expected in ((D3DCMP_ALWAYS, D3DCMP_NEVER, LEFT), (D3DCMP_NEVER, D3DCMP_ALWAYS, RIGHT)):
        clear(device)
        render_states(device, STENCILFUNC=front, CCW_STENCILFUNC=back)
        fill(device, RED, LEFT)
        fill(device, RED, (16, 0, 8, 16))
        assert covered(device) == area(*expected)


def test_a_large_texture_that_is_rewritten_whole_does_not_change_an_earlier_draw(device):
    texture = new_texture(device, solid(BLUE, 256))
    for _ in range(2):
        for color, rect in ((RED, LEFT), (GREEN, RIGHT)):
            paint(texture, [[pack(color) * 256]] * 256)
            show(device, texture, rect=rect)
        assert halves(device) == [RED, GREEN]


def test_a_draw_after_a_read_back_is_read_back_too(device):
    target = device.CreateRenderTarget(SIZE, SIZE, D3DFMT_A8R8G8B8, 0, 0, True)
    device.SetRenderTarget(0, target)
    for color in (RED, GREEN):
        fill(device, color)
        assert contents(target)[8, 8] == color


def test_each_draw_that_samples_its_own_target_sees_the_one_before(device):
    texture = target_texture(device)
    device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
    clear(device, BLACK | 1)
    stage_states(device, 0, COLOROP=D3DTOP_ADD, COLORARG2=D3DTA_TEXTURE)
    for _ in range(4):
        show(device, texture)
    assert pixel(device) == BLACK | 16


def test_a_texture_that_one_stage_reads_as_srgb_stays_plain_for_an_earlier_stage(device):
    texture = new_texture(device, [[0xFF808080]])
    device.SetTexture(1, texture)
    stage_states(device, 1, COLOROP=D3DTOP_ADD)
    sampler_states(device, 1, SRGBTEXTURE=True)
    show(device, texture)
    assert pixel(device) == near(0xFFB7B7B7)  # 128 + 55


def test_a_patch_that_follows_one_of_an_odd_size_keeps_its_bytes(device):
    grey, colored = device.CreateTexture(1, 1, 1, 0, D3DFMT_L8, D3DPOOL_MANAGED), new_texture(device, [[RED]])
    for level in (0x20, 0x40):  # The first turn makes the storage, which ends the burst.
        paint(grey, [[bytes([level])]])
        show(device, grey, rect=LEFT)
        paint(colored, [[BLACK | level]])
        show(device, colored, rect=RIGHT)
    assert halves(device) == [0xFF404040, BLACK | 0x40]


def test_the_stream_that_user_draws_unset_is_not_drawn_from_again(device, tolerated):
    kept = vertex_buffer(device, colored_quad(RED))
    device.SetFVF(COLORED)
    device.SetStreamSource(0, kept, 0, 20)
    device.DrawPrimitive(STRIP, 0, 2)
    fill(device, GREEN, LEFT)
    fill(device, GREEN, RIGHT)
    device.DrawPrimitive(STRIP, 0, 2)
    assert colors(device) == {GREEN} and "no vertex buffer" in tolerated[0]


def test_levels_that_are_generated_between_two_draws_follow_the_second(device):
    texture, back = target_texture(device, usage=D3DUSAGE_AUTOGENMIPMAP), device.GetRenderTarget(0)
    device.SetRenderTarget(0, texture.GetSurfaceLevel(0))
    fill(device, RED)
    texture.GenerateMipSubLevels()
    fill(device, GREEN)
    device.SetRenderTarget(0, back)
    sampler_states(device, MIPFILTER=D3DTEXF_POINT, MAXMIPLEVEL=2)
    show(device, texture)
    assert pixel(device) == GREEN


@pytest.mark.parametrize(("position", "color"), [(0, 16), (4, 0)])
def test_a_vertex_whose_last_element_is_cut_off_is_missing(device, tolerated, position, color):
    declare(
        device, (0, position, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0), (0, color, D3DDECLTYPE_D3DCOLOR, 10, 0)
    )
    vertices = pack([vertex[::-1] if position else vertex for vertex in colored_quad(RED)])
    device.SetStreamSource(0, vertex_buffer(device, [vertices[:-4]]), 0, 20)
    device.DrawPrimitive(STRIP, 0, 2)
    assert quarters(device)[::3] == [RED, BLACK] and len(tolerated) == 1
