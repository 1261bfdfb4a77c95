"""Vertex and index buffers, the four draw calls, queries and ``ProcessVertices``."""

import ctypes

import pytest
from drawing import *

LEFT, RIGHT = (0, 0, 8, 16), (8, 0, 16, 16)
POOLS = [D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM]
HARDWARE, SOFTWARE = D3DCREATE_HARDWARE_VERTEXPROCESSING, D3DCREATE_SOFTWARE_VERTEXPROCESSING
MIXED = D3DCREATE_MIXED_VERTEXPROCESSING


def draw_quad(device, buffer, first=0):
    device.SetFVF(COLORED)
    device.SetStreamSource(0, buffer, 0, 20)
    device.DrawPrimitive(D3DPT_TRIANGLESTRIP, first, 2)


def test_descriptions(device):
    vertices = device.CreateVertexBuffer(30, D3DUSAGE_WRITEONLY, COLORED, D3DPOOL_MANAGED).GetDesc()
    indices = device.CreateIndexBuffer(12, D3DUSAGE_DYNAMIC, D3DFMT_INDEX32, D3DPOOL_DEFAULT).GetDesc()
    assert bytes(vertices) == pack(
        D3DFMT_VERTEXDATA, D3DRTYPE_VERTEXBUFFER, D3DUSAGE_WRITEONLY, D3DPOOL_MANAGED, 30, COLORED
    )
    assert bytes(indices) == pack(D3DFMT_INDEX32, D3DRTYPE_INDEXBUFFER, D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT, 12)
    assert device.CreateVertexBuffer(1, 0, 0, D3DPOOL_DEFAULT).GetDesc().Size == 1


@pytest.mark.parametrize("pool", POOLS)
def test_a_lock_reaches_just_its_range(device, pool):
    buffer = rewrite(vertex_buffer(device, [b"abcdefgh"], pool=pool), b"XY", offset=3)
    assert bytes(buffer.Lock(2, 0, D3DLOCK_READONLY)) == b"cXYfgh"


@pytest.mark.parametrize(
    ("usage", "pool", "flags"),
    [
        *((0, pool, 0) for pool in POOLS),
        *((D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT, flags) for flags in (0, D3DLOCK_DISCARD)),
    ],
)
def test_a_draw_keeps_the_vertices_that_it_had(device, usage, pool, flags):
    buffer = vertex_buffer(device, colored_quad(RED, LEFT), usage, pool)
    draw_quad(device, buffer)
    draw_quad(device, rewrite(buffer, pack(colored_quad(GREEN, RIGHT)), flags=flags))
    assert quarters(device) == [RED, GREEN] * 2


def test_no_overwrite_appends(device):
    buffer = vertex_buffer(device, colored_quad(RED, LEFT) * 2, D3DUSAGE_DYNAMIC)
    draw_quad(device, buffer)
    draw_quad(device, rewrite(buffer, pack(colored_quad(GREEN, RIGHT)), 80, D3DLOCK_NOOVERWRITE), 4)
    assert quarters(device) == [RED, GREEN] * 2


def test_discard_is_ignored_by_what_is_not_dynamic(device):
    buffer, texture = vertex_buffer(device, colored_quad(WHITE) * 2), new_texture(device, [[GREEN, RED]])
    rewrite(buffer, bytes(80), 80, D3DLOCK_DISCARD)
    paint(texture, [[BLUE]], rect=(1, 0, 2, 1), flags=D3DLOCK_DISCARD)
    device.SetTexture(0, texture)
    draw_quad(device, buffer)
    assert colors(device) == {GREEN}


@pytest.mark.parametrize("pool", POOLS)
@pytest.mark.parametrize("dtype", ["u2", "u4"])
@pytest.mark.parametrize("base", [0, 3, -2])
def test_indices_count_from_the_base_vertex_and_hints_may_overshoot(device, pool, dtype, base):
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, [0, colored_quad(RED), colored_quad(GREEN)], pool=pool), 4, 20)
    device.SetIndices(index_buffer(device, np.array([3, 3, 4, 5, 6, 7]) - base, dtype, pool))
    device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, base, 0, 1000, 2, 2)
    assert colors(device) == {GREEN}


def test_a_draw_keeps_the_indices_that_it_had(device):
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, colored_quad(RED, LEFT) + colored_quad(GREEN, RIGHT)), 0, 20)
    device.SetIndices(indices := index_buffer(device, range(4), "u4"))
    device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 8, 0, 2)
    rewrite(indices, pack(4, 5, 6, 7))
    device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 8, 0, 2)
    assert quarters(device) == [RED, GREEN] * 2


def test_user_data_is_copied_and_leaves_the_streams_unset(device):
    data, indices = bytearray(pack(colored_quad(RED, LEFT), colored_quad(GREEN, RIGHT))), bytearray(pack(4, 5, 6, 7))
    draw_quad(device, vertex_buffer(device, colored_quad(BLUE)))
    device.SetIndices(index_buffer(device, [0]))
    device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 2, data, 20)
    assert device.GetStreamSource(0) == (None, 0, 0)
    device.DrawIndexedPrimitiveUP(D3DPT_TRIANGLESTRIP, 4, 4, 2, indices, D3DFMT_INDEX32, data, 20)
    assert device.GetIndices() is None
    data[:], indices[:] = bytes(len(data)), bytes(len(indices))
    assert quarters(device) == [RED, GREEN] * 2


def test_with_a_short_stride_what_lies_past_the_data_is_zero(device):
    device.SetFVF(COLORED)
    for x in (3, 5):
        device.DrawPrimitiveUP(D3DPT_POINTLIST, 1, pack(at(x, 3)), 16)
    assert covered(device) == covered(device, 0) == {(3, 3), (5, 3)}


def test_a_draw_of_nothing_succeeds(device):
    device.SetFVF(COLORED)
    assert device.DrawPrimitiveUP(D3DPT_TRIANGLESTRIP, 0, pack(colored_quad(RED)), 20) == D3D_OK
    assert colors(device) == {BLACK}


@pytest.mark.parametrize("flags", [SOFTWARE, MIXED])
def test_software_vertex_processing(flags):
    device = new_device(flags)
    assert device.GetSoftwareVertexProcessing() == (flags == SOFTWARE)
    device.SetSoftwareVertexProcessing(True)
    clear(device)
    draw_quad(device, vertex_buffer(device, colored_quad(GREEN), D3DUSAGE_SOFTWAREPROCESSING))
    assert (device.GetSoftwareVertexProcessing(), colors(device)) == (True, {GREEN})


def answer(query):
    data = (ctypes.c_uint64 if query.GetDataSize() == 8 else ctypes.c_uint32)()
    while (result := query.GetData(data, query.GetDataSize(), D3DGETDATA_FLUSH)) == S_FALSE:
        pass
    assert result == S_OK
    return data.value


def test_occlusion_queries_count_what_passes_between_their_own_ends(device):
    outer, inner = (device.CreateQuery(D3DQUERYTYPE_OCCLUSION) for _ in range(2))
    fill(device, RED, LEFT, z=0.25)
    outer.Issue(D3DISSUE_BEGIN)
    fill(device, GREEN, (6, 0, 10, 3))
    inner.Issue(D3DISSUE_BEGIN)
    fill(device, GREEN, (10, 0, 15, 1))
    assert inner.GetData(None, 0, D3DGETDATA_FLUSH) == S_FALSE
    outer.Issue(D3DISSUE_END)
    fill(device, GREEN, (10, 8, 12, 9))
    inner.Issue(D3DISSUE_END)
    fill(device, BLUE)
    assert (answer(outer), answer(inner)) == (6 + 5, 5 + 2)


def test_an_occlusion_query_counts_only_draws_and_starts_afresh(device):
    query = device.CreateQuery(D3DQUERYTYPE_OCCLUSION)
    for _ in range(2):
        query.Issue(D3DISSUE_BEGIN)
        fill(device, GREEN, (0, 0, 3, 3))
        device.Clear(1, [(1, 1, 9, 9)], D3DCLEAR_TARGET, RED, 1.0, 0)
        device.StretchRect(new_target(device, 4), None, device.GetRenderTarget(0), None, D3DTEXF_LINEAR)
        device.ColorFill(device.GetRenderTarget(0), (1, 1, 5, 5), BLUE)
        device.Present()
        query.Issue(D3DISSUE_END)
        assert answer(query) == 9


def test_event_and_timestamp_queries(device):
    kinds = D3DQUERYTYPE_TIMESTAMP, D3DQUERYTYPE_TIMESTAMP, D3DQUERYTYPE_TIMESTAMPFREQ, D3DQUERYTYPE_EVENT
    queries, disjoint = [device.CreateQuery(kind) for kind in kinds], device.CreateQuery(D3DQUERYTYPE_TIMESTAMPDISJOINT)
    disjoint.Issue(D3DISSUE_BEGIN)
    for query in (*queries, disjoint):
        fill(device, RED)
        query.Issue(D3DISSUE_END)
    start, end, frequency, done = map(answer, queries)
    assert 0 < start <= end
    assert (frequency, done, answer(disjoint)) == (10**9, True, False)
    assert [(query.GetType(), query.GetDataSize()) for query in queries] == list(zip(kinds, (8, 8, 8, 4), strict=True))


def processed(device, source_fvf, vertices, output_fvf, flags=0):
    """Processes all but the first vertex, into all but the first of a buffer of 0xEE bytes."""
    size = fvf_stride(output_fvf) * len(vertices)
    output = rewrite(device.CreateVertexBuffer(size, 0, output_fvf, D3DPOOL_SYSTEMMEM), b"\xee" * size)
    device.SetFVF(source_fvf)
    device.SetStreamSource(0, vertex_buffer(device, vertices, pool=D3DPOOL_SYSTEMMEM), 0, fvf_stride(source_fvf))
    device.ProcessVertices(1, 1, len(vertices) - 1, output, None, flags)
    result = np.frombuffer(bytes(output.Lock(0, 0, D3DLOCK_READONLY)), fvf_dtype(output_fvf))
    output.Unlock()
    assert set(result[:1].tobytes()) == {0xEE}
    return output, result[1:]


def test_process_vertices_gives_lit_screen_positions(device):
    device.SetTransform(D3DTS_PROJECTION, np.diag([1, 1, 1, 2]))
    device.SetViewport((2, 4, 8, 12, 0.5, 1.0))
    device.SetMaterial(D3DMATERIAL9(Diffuse=D3DCOLORVALUE(1, 0.5, 0, 1)))
    device.LightEnable(0, True)
    vertices = [floats(1, 1, 1, 0, 0, -0.8, 0.25, 7)] * 2
    _, [vertex] = processed(device, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1, vertices, COLORED | D3DFVF_TEX1)
    assert vertex["position"].tolist() == pytest.approx([8, 7, 0.75, 0.5])
    assert (int(vertex["diffuse"]), vertex["texcoord0"].tolist()) == (near(0xFFCC6600), [0.25, 7])


def test_process_vertices_can_leave_what_it_does_not_change(device):
    vertices = [floats(0, 0, 0, 0.25, 7)] * 2
    _, [vertex] = processed(device, D3DFVF_XYZ | D3DFVF_TEX1, vertices, TEXTURED, D3DPV_DONOTCOPYDATA)
    assert (vertex["position"].tolist(), vertex["texcoord0"].tobytes()) == ([8, 8, 0, 1], b"\xee" * 8)


def test_processed_vertices_draw_and_update_the_clip_status(device):
    render_states(device, LIGHTING=False)
    vertices = [(floats(x + 1.5, y, 0.5), GREEN) for x, y in ((0, 0), *CORNERS)]
    device.SetClipStatus(D3DCLIPSTATUS9(0, D3DCS_ALL))
    output, _ = processed(device, D3DFVF_XYZ | D3DFVF_DIFFUSE, vertices, COLORED)
    assert device.GetClipStatus() == D3DCLIPSTATUS9(D3DCS_RIGHT | D3DCS_TOP | D3DCS_BOTTOM, 0)
    assert colors(device) == {BLACK}
    draw_quad(device, output, 1)
    assert covered(device, GREEN) == area(*RIGHT)


def test_process_vertices_runs_a_shader_into_a_declaration(device):
    # vs_2_0: dcl_position v0; mov oPos, v0; mov oT0, c0
    tokens = 0x0200001F, 0x80000000, 0x900F0000, 0x02000001, 0xC00F0000, 0x90E40000, 0x02000001, 0xE00F0000, 0xA0E40000
    device.SetVertexShader(device.CreateVertexShader(pack(0xFFFE0200, tokens, 0xFFFF)))
    device.SetVertexShaderConstantF(0, (3, 4, 5, 6), 1)
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, vertex_buffer(device, [floats(0.5, 0.5, 0.25)]), 0, 12)
    output = device.CreateVertexBuffer(24, 0, 0, D3DPOOL_SYSTEMMEM)
    device.ProcessVertices(0, 0, 1, output, device.CreateVertexDeclaration(fvf_to_declaration(TEXTURED)), 0)
    assert np.frombuffer(output.Lock(), "f4").tolist() == [12, 4, 0.25, 1, 3, 4]
    output.Unlock()
    device.SetVertexShaderConstantF(0, (7, 8, 0, 0), 1)
    for index in 5, 0:  # Only what fits is written.
        device.ProcessVertices(0, index, 2, output, device.CreateVertexDeclaration(fvf_to_declaration(TEXTURED)), 0)
    assert np.frombuffer(output.Lock(), "f4").tolist() == [12, 4, 0.25, 1, 7, 8]


def test_preloaded_buffers_draw_what_was_written(device):
    vertices = vertex_buffer(device, colored_quad(RED, LEFT) + colored_quad(GREEN, RIGHT), pool=D3DPOOL_MANAGED)
    indices = device.CreateIndexBuffer(8, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED)
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertices, 0, 20)
    device.SetIndices(indices)
    for first, expected in ((0, [RED, BLACK] * 2), (4, [RED, GREEN] * 2)):
        rewrite(indices, np.arange(first, first + 4, dtype="u2").tobytes())
        vertices.PreLoad()
        indices.PreLoad()
        device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 8, 0, 2)
        assert quarters(device) == expected


def test_a_buffer_that_found_no_video_memory_is_uploaded_by_the_next_draw(device, monkeypatch):
    buffer = vertex_buffer(device, colored_quad(RED) * 20_000)
    with monkeypatch.context() as patch, refused("no memory", code=D3DERR_OUTOFVIDEOMEMORY):
        patch.setattr(device._context.gl, "GetError", lambda: 0x0505)
        draw_quad(device, buffer)
    draw_quad(device, buffer)
    assert colors(device) == {RED}


def test_instance_data_does_not_advance_without_instancing(device):
    declare(
        device,
        (0, 0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0),
        (1, 0, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0),
    )
    device.SetRenderState(D3DRS_LIGHTING, False)
    device.SetStreamSource(0, vertex_buffer(device, [floats(x - 1.5, y, 0.5) for x, y in CORNERS]), 0, 12)
    device.SetStreamSource(1, vertex_buffer(device, [RED, GREEN]), 0, 4)
    device.SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 1)
    for x in (0, 3):  # These two are merged as instances.
        device.SetTransform(D3DTS_WORLD, translation(x))
        device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
    assert quarters(device) == [RED] * 4


def test_processing_a_stream_of_stride_0_repeats_its_vertex(device):
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, vertex_buffer(device, floats(0.5, 0.5, 0.25)), 0, 0)
    result = device.CreateVertexBuffer(32, 0, D3DFVF_XYZRHW, D3DPOOL_SYSTEMMEM)
    device.ProcessVertices(0, 0, 2, result)
    assert bytes(result.Lock()) == pack(at(12, 4, 0.25)) * 2
