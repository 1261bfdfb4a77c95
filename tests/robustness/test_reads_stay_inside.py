"""No index, offset or stride makes a draw read outside its buffers, and no size gets past its limit."""

import tracemalloc
from functools import partial

import numpy as np
import pytest
from drivers import paths  # noqa: F401
from robustness.drawing_kit import *

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.observer import Observer, add_observer, remove_observer

STRIDE = SCREEN_VERTEX.itemsize
both_usages = pytest.mark.parametrize("usage", [0, D3DUSAGE_DYNAMIC], ids=["static", "dynamic"])


@pytest.fixture
def device(device):
    device.SetFVF(SCREEN_FVF)
    device.SetRenderState(D3DRS_CULLMODE, D3DCULL_NONE)
    clear(device)
    return device


def bind_quad(device, usage, indices=(0, 1, 2, 3), dtype="u2"):
    vertices, indices = vertex_buffer(device, quad(GREEN), usage), index_buffer(device, indices, dtype, usage)
    device.SetStreamSource(0, vertices, 0, STRIDE)
    device.SetIndices(indices)
    return vertices, indices


def draw_strip(device, base=0, start=0):
    device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, base, 0, 4, start, 2)


def assert_refused(device, draw, words):
    before = colours(device)
    with pytest.raises(D3DError, match=words) as refusal:
        draw()
    assert refusal.value.hresult == D3DERR_INVALIDCALL
    assert np.array_equal(colours(device), before) and gl_error(device) == 0


def triangles_drawn(device, draw):
    """How many of the quad's two triangles a sloppy draw shows. The debug layer must hear of it."""
    watcher = Observer()
    watcher.tolerated = lambda kind, message: heard.append(kind)
    heard = []
    clear(device)
    add_observer(watcher)
    try:
        draw()
    finally:
        remove_observer(watcher)
    picture = colours(device)
    assert heard and gl_error(device) == 0 and set(np.unique(picture)) <= {GREEN, picture[-1, -1]}
    return round(2 * (picture[:SIDE, :SIDE] == GREEN).mean())


def shows_quad(device):
    return (colours(device)[:SIDE, :SIDE] == GREEN).all()


@both_usages
@pytest.mark.parametrize("index, dtype", [(4, "u2"), (0xFFFF, "u2"), (0xFFFFFF, "u4"), (0xFFFFFFFF, "u4")])
def test_an_index_past_the_vertices_drops_its_primitive_whatever_the_hints_say(device, usage, index, dtype):
    bind_quad(device, usage, (0, 1, 2, index), dtype)
    assert triangles_drawn(device, lambda: draw_strip(device)) == 1


@both_usages
def test_the_base_vertex_counts_without_wrapping(device, usage):
    bind_quad(device, usage, (10, 11, 12, 13))
    for base in (-11, -9, 0, -(2**31), 2**31 - 1, 2**32 - 10, 2**64 - 10):
        assert triangles_drawn(device, lambda base=base: draw_strip(device, base)) == (base in (-11, -9))
    draw_strip(device, -10)
    assert shows_quad(device)


@both_usages
def test_a_base_brings_indices_back_inside(device, usage):
    bind_quad(device, usage, np.arange(4) + 2**32 - 8, "u4")
    draw_strip(device, 8 - 2**32)
    assert shows_quad(device)
    clear(device)
    first = device.GetDeviceCaps().MaxVertexIndex - 3
    bind_quad(device, usage, np.arange(4) + first, "u4")
    for _ in range(2):  # The second joins the first.
        draw_strip(device, -first)
    assert shows_quad(device) and gl_error(device) == 0


@both_usages
def test_ranges_past_either_buffer_draw_what_exists(device, usage):
    vertices, _ = bind_quad(device, usage)
    draw_strip(device)
    for start in (1, -1, 2**32):
        assert triangles_drawn(device, partial(draw_strip, device, start=start)) == (start == 1)
        assert triangles_drawn(device, partial(device.DrawPrimitive, D3DPT_TRIANGLESTRIP, start, 2)) == (start == 1)
    for offset, stride in ((STRIDE, STRIDE), (4 * STRIDE, STRIDE), (2**32, STRIDE), (4 * STRIDE - 4, 0), (0, 4096)):
        device.SetStreamSource(0, vertices, offset, stride)
        assert triangles_drawn(device, lambda: draw_strip(device)) == (offset == STRIDE)


@both_usages
def test_a_draw_that_was_valid_is_checked_again_for_a_smaller_buffer(device, usage):
    bind_quad(device, usage)
    draw_strip(device)
    device.SetStreamSource(0, vertex_buffer(device, quad(GREEN)[:3], usage), 0, STRIDE)
    assert triangles_drawn(device, lambda: draw_strip(device)) == 1


@both_usages
@pytest.mark.parametrize("flags", [0, D3DLOCK_DISCARD, D3DLOCK_NOOVERWRITE])
def test_a_draw_that_was_valid_is_checked_again_after_a_lock(device, usage, flags):
    _, indices = bind_quad(device, usage)
    draw_strip(device)
    memcpy(indices.Lock(0, 0, flags), np.array([0, 1, 2, 999], "u2"))
    indices.Unlock()
    assert triangles_drawn(device, lambda: draw_strip(device)) == 1


@both_usages
def test_indices_written_during_a_lock_are_checked_at_each_draw(device, usage):
    _, indices = bind_quad(device, usage)
    view = np.frombuffer(indices.Lock(0, 0, 0), "u2")
    draw_strip(device)
    view[3] = 999
    assert triangles_drawn(device, lambda: draw_strip(device)) == 1


@both_usages
@pytest.mark.parametrize("flags", [0, D3DLOCK_READONLY])
def test_indices_written_through_a_stale_view_never_get_past_the_check(device, usage, flags):
    _, indices = bind_quad(device, usage, dtype="u4")
    view = np.frombuffer(indices.Lock(0, 0, flags), "u4")
    indices.Unlock()
    draw_strip(device)
    view[:] = 0xFFFFF0
    indices.PreLoad()
    clear(device)
    draw_strip(device)
    assert shows_quad(device)
    indices.Lock(0, 0, 0)
    indices.Unlock()
    assert triangles_drawn(device, lambda: draw_strip(device)) == 0


def test_user_data_must_hold_all_that_the_draw_reads(device):
    vertices, strip = quad(GREEN), D3DPT_TRIANGLESTRIP
    assert_refused(device, lambda: device.DrawPrimitiveUP(strip, 3, vertices, STRIDE), "holds 80 bytes")
    assert_refused(device, lambda: device.DrawPrimitiveUP(strip, 2, vertices, STRIDE + 4), "holds 80 bytes")
    for indices, words in (([0, 1, 2], "pIndexData"), ([0, 1, 2, 4], "80 bytes"), ([0, 1, 2, 2**24 - 1], "80 bytes")):
        arguments = strip, 0, 4, 2, np.array(indices, "u4"), D3DFMT_INDEX32, vertices, STRIDE
        assert_refused(device, lambda arguments=arguments: device.DrawIndexedPrimitiveUP(*arguments), words)


@pytest.mark.parametrize("usage", [None, 0, D3DUSAGE_DYNAMIC], ids=["user data", "static", "dynamic"])
def test_a_short_stride_reads_zeros_past_the_data(device, usage):
    draw_quad(device, 0xFFFFFFFF)  # Leaves bytes that are not zero where streamed vertices go.
    point = quad(RED, 3, 3)[0]["position"] + np.array([0.5, 0.5, 0, 0], "f4")
    if usage is None:
        device.DrawPrimitiveUP(D3DPT_POINTLIST, 1, point, 16)
    else:
        device.SetStreamSource(0, vertex_buffer(device, point, usage), 0, 16)
        device.DrawPrimitive(D3DPT_POINTLIST, 0, 1)
    draw_quad(device, RED, 0, 0, 1, 1)
    assert colours(device)[3, 3] == 0


@both_usages
def test_every_stream_and_every_instance_is_checked(device, usage):
    bind_quad(device, usage)
    position = D3DVERTEXELEMENT9(0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITIONT, 0)
    colour = D3DVERTEXELEMENT9(1, 0, D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 0)
    device.SetVertexDeclaration(device.CreateVertexDeclaration([position, colour, D3DDECL_END()]))
    device.SetStreamSource(1, vertex_buffer(device, np.array([GREEN] * 3, "u4"), usage), 0, 4)
    assert triangles_drawn(device, lambda: draw_strip(device)) == 1
    device.SetStreamSource(1, vertex_buffer(device, np.array([RED, RED, GREEN], "u4"), usage), 0, 4)
    device.SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 2)
    for instances in (7, D3DSTREAMSOURCE_INDEXEDDATA - 1):
        device.SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | instances)
        assert triangles_drawn(device, lambda: draw_strip(device)) == 2
    device.SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | 6)
    clear(device)
    draw_strip(device)
    assert shows_quad(device)


def test_process_vertices_stays_inside_both_buffers(device):
    device.SetFVF(D3DFVF_XYZ)
    device.SetStreamSource(0, vertex_buffer(device, bytes(4 * 12)), 0, 12)
    output = device.CreateVertexBuffer(4 * 16, 0, D3DFVF_XYZRHW, D3DPOOL_SYSTEMMEM)
    device.ProcessVertices(1, 0, 4, output, None, 0)
    assert np.frombuffer(output.Lock(), "f4")[3::4].tolist() == [1, 1, 1, 0]
    output.Unlock()
    device.ProcessVertices(0, 3, 4, output, None, 0)
    assert np.frombuffer(output.Lock(), "f4")[3::4].tolist() == [1, 1, 1, 1]


ARGB, WIDE = D3DFMT_A8R8G8B8, D3DFMT_A32B32G32R32F
TOO_LARGE = {
    "vertex buffer": lambda d: d.CreateVertexBuffer(4 << 30, 0, 0, D3DPOOL_DEFAULT),
    "vertex buffer of the largest UINT": lambda d: d.CreateVertexBuffer(2**32 - 1, 0, 0, D3DPOOL_MANAGED),
    "size that is small in 32 bits": lambda d: d.CreateVertexBuffer(2**32 + 64, 0, 0, D3DPOOL_MANAGED),
    "index buffer": lambda d: d.CreateIndexBuffer(4 << 30, 0, D3DFMT_INDEX32, D3DPOOL_SYSTEMMEM),
    "texture side": lambda d: d.CreateTexture(1_000_000, 1, 1, 0, ARGB, D3DPOOL_MANAGED),
    "texture bytes": lambda d: d.CreateTexture(16384, 16384, 0, 0, WIDE, D3DPOOL_MANAGED),
    "cube side": lambda d: d.CreateCubeTexture(1_000_000, 0, 0, ARGB, D3DPOOL_DEFAULT),
    "cube bytes": lambda d: d.CreateCubeTexture(16384, 1, 0, ARGB, D3DPOOL_DEFAULT),
    "volume side": lambda d: d.CreateVolumeTexture(1, 1, 1_000_000, 1, 0, ARGB, D3DPOOL_MANAGED),
    "volume bytes": lambda d: d.CreateVolumeTexture(2048, 2048, 2048, 1, 0, ARGB, D3DPOOL_SCRATCH),
    "render target": lambda d: d.CreateRenderTarget(1_000_000, 1_000_000, ARGB),
    "multisampled bytes": lambda d: d.CreateRenderTarget(16384, 16384, ARGB, D3DMULTISAMPLE_4_SAMPLES),
    "depth surface": lambda d: d.CreateDepthStencilSurface(1, 1_000_000, D3DFMT_D24S8),
    "plain surface": lambda d: d.CreateOffscreenPlainSurface(1_000_000, 1_000_000, ARGB, D3DPOOL_SYSTEMMEM),
    "reset": lambda d: d.Reset(parameters(BackBufferWidth=1_000_000)),
    "swap chain": lambda d: d.CreateAdditionalSwapChain(parameters(BackBufferHeight=1_000_000)),
    "primitive count": lambda d: d.DrawPrimitiveUP(D3DPT_TRIANGLEFAN, 2**31, bytes(64), STRIDE),
    "count at its limit": lambda d: d.DrawPrimitiveUP(6, d.GetDeviceCaps().MaxPrimitiveCount, bytes(64), STRIDE),
    "constant count": lambda d: d.GetVertexShaderConstantF(0, 2**31),
    "rectangle count": lambda d: d.Clear(2**32 - 1, [(0, 0, 1, 1)], D3DCLEAR_TARGET, 0),
    "mesh": lambda d: D3DXCreateMeshFVF(2**31, 2**31, D3DXMESH_32BIT, D3DFVF_XYZ, d),
    "sphere": lambda d: D3DXCreateSphere(d, 1, 1_000_000, 1_000_000),
    "D3DX buffer": lambda d: D3DXCreateBuffer(4 << 30),
}


@pytest.mark.parametrize("request_it", TOO_LARGE.values(), ids=TOO_LARGE)
def test_a_size_past_the_limit_is_refused_before_any_memory_is_taken(device, request_it):
    objects = device.counters().gl_objects
    tracemalloc.start()
    try:
        with pytest.raises(D3DError) as refusal:
            request_it(device)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert refusal.value.hresult in (D3DERR_INVALIDCALL, D3DERR_OUTOFVIDEOMEMORY, E_OUTOFMEMORY)
    assert peak < 1 << 20 and device.counters().gl_objects == objects
    assert_draws(device)
