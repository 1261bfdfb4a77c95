"""A refused call says why, keeps what was drawn before it, and leaves a device that draws."""

import pytest
from drawing import *

ARGB, DEFAULT, MANAGED, SYSTEM = D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM
LIST, VERTICES = D3DPT_TRIANGLELIST, pack(colored_quad(RED))
INDICES = np.array([0, 1, 4], "u2").tobytes()


@pytest.fixture(autouse=True)
def between_two_draws(device):
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, colored_quad(GREEN, (0, 0, 8, 16))), 0, 20)
    device.SetIndices(index_buffer(device, [0, 1, 2, 1, 2, 4]))
    device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
    yield
    fill(device, BLUE, (8, 0, 16, 16))
    assert (covered(device, GREEN), covered(device, BLUE)) == (area(0, 0, 8, 16), area(8, 0, 16, 16))


def call_id(value):
    return value if isinstance(value, str) else ""


@pytest.mark.parametrize(
    ("method", "arguments", "cause"),
    [
        ("DrawPrimitiveUP", (LIST, 1, VERTICES, 0), "VertexStreamZeroStride is 0"),
        ("DrawPrimitiveUP", (LIST, 1, VERTICES, 2052), "2048"),
        ("DrawPrimitiveUP", (LIST, 2, VERTICES, 20), "holds 80 bytes"),
        ("DrawPrimitiveUP", (LIST, 1 << 30, VERTICES, 20), "MaxPrimitiveCount"),
        ("DrawPrimitiveUP", (LIST, -1, VERTICES, 20), "PrimitiveCount is -1"),
        ("DrawPrimitiveUP", (7, 1, VERTICES, 20), "PrimitiveType is 7"),
        ("DrawPrimitiveUP", (LIST, 1, None, 20), "pVertexStreamZeroData is None"),
        ("DrawIndexedPrimitiveUP", (LIST, 0, 4, 2, INDICES, D3DFMT_INDEX16, VERTICES, 20), "pIndexData holds 6"),
        ("DrawIndexedPrimitiveUP", (LIST, 0, 4, 1, INDICES, D3DFMT_INDEX16, VERTICES, 20), "reads 5 vertices"),
        ("DrawIndexedPrimitiveUP", (LIST, 0, 4, 1, INDICES, ARGB, VERTICES, 20), "D3DFMT_INDEX16"),
        ("DrawRectPatch", (0, None, None), "patches"),
        ("DrawTriPatch", (0, None, None), "patches"),
        ("DeletePatch", (1,), "patches"),
        ("CreateVertexBuffer", (0, 0, 0, DEFAULT), "Length is 0"),
        ("CreateVertexBuffer", (19, 0, COLORED, DEFAULT), "20 bytes"),
        ("CreateVertexBuffer", (20, 0, 0, D3DPOOL_SCRATCH), "D3DPOOL_SCRATCH"),
        ("CreateVertexBuffer", (20, D3DUSAGE_DYNAMIC, 0, MANAGED), "D3DUSAGE_DYNAMIC"),
        ("CreateIndexBuffer", (20, 0, ARGB, DEFAULT), "D3DFMT_INDEX16"),
        ("CreateTexture", (0, 4, 1, 0, ARGB, MANAGED), "Width is 0"),
        ("CreateTexture", (4, 1 << 20, 1, 0, ARGB, MANAGED), "Height is 1048576"),
        ("CreateTexture", (4, 4, 1, 0, D3DFMT_UNKNOWN, MANAGED), "D3DFMT_UNKNOWN"),
        ("CreateTexture", (4, 4, 1, 0, ARGB, 9), "Pool is 9"),
        ("CreateTexture", (4, 4, 1, D3DUSAGE_RENDERTARGET, ARGB, MANAGED), "D3DPOOL_DEFAULT"),
        ("CreateTexture", (4, 4, 1, D3DUSAGE_RENDERTARGET, D3DFMT_DXT1, DEFAULT), "cannot be rendered to"),
        ("CreateTexture", (4, 4, 2, D3DUSAGE_AUTOGENMIPMAP, ARGB, DEFAULT), "Levels"),
        ("CreateTexture", (4, 4, 0, D3DUSAGE_AUTOGENMIPMAP, ARGB, SYSTEM), "pool"),
        ("CreateVolumeTexture", (4, 4, 4, 1, D3DUSAGE_RENDERTARGET, ARGB, DEFAULT), "volume"),
        ("CreateOffscreenPlainSurface", (4, 4, ARGB, MANAGED), "D3DPOOL_MANAGED"),
        ("CreateRenderTarget", (4, 4, ARGB, 4, 0, True), "lockable"),
        ("CreateRenderTarget", (4, 4, ARGB, 4, 99, False), "quality is 99"),
        ("CreateDepthStencilSurface", (4, 4, ARGB, 0, 0, False), "depth format"),
        ("CreateStateBlock", (0,), "D3DSBT_ALL"),
        ("EndStateBlock", (), "BeginStateBlock"),
        ("EndScene", (), "BeginScene"),
        ("Clear", (2, [(0, 0, 4, 4)], D3DCLEAR_TARGET, RED, 1.0, 0), "Count is 2"),
        ("DrawPrimitive", (7, 0, 1), "PrimitiveType is 7"),
        ("SetTransform", (D3DTS_VIEW, np.eye(3)), "9 numbers"),
        ("GetLight", (5,), "light 5"),
        ("GetLightEnable", (5,), "light 5"),
        ("SetClipPlane", (0, (1, 2, 3)), "3 numbers"),
        ("SetStreamSource", (16, None, 0, 0), "StreamNumber is 16"),
        ("SetRenderTarget", (0, None), "pRenderTarget is None"),
        ("SetRenderTarget", (4, None), "RenderTargetIndex is 4"),
        ("SetPaletteEntries", (0, bytes(64)), "256"),
        ("GetBackBuffer", (0, 1, 0), "iBackBuffer is 1"),
        ("GetSwapChain", (1,), "iSwapChain is 1"),
        ("Reset", (parameters(SwapEffect=0),), "SwapEffect is 0"),
        ("Reset", (parameters(BackBufferCount=4),), "BackBufferCount is 4"),
        ("Reset", (parameters(BackBufferFormat=D3DFMT_DXT1),), "BackBufferFormat"),
        ("Reset", (parameters(BackBufferWidth=1 << 20),), "BackBufferWidth"),
        ("Reset", (parameters(SwapEffect=D3DSWAPEFFECT_COPY, MultiSampleType=4),), "D3DSWAPEFFECT_DISCARD"),
        ("Reset", (parameters(Windowed=False, BackBufferWidth=0),), "full screen"),
    ],
    ids=call_id,
)
def test_invalid_calls(device, method, arguments, cause):
    with refused(f"{method}:", cause):
        getattr(device, method)(*arguments)


@pytest.mark.parametrize(
    ("method", "arguments", "code"),
    [
        ("GetRenderTarget", (1,), D3DERR_NOTFOUND),
        ("CreateQuery", (D3DQUERYTYPE_VCACHE,), D3DERR_NOTAVAILABLE),
        ("CreateRenderTarget", (4, 4, ARGB, D3DMULTISAMPLE_15_SAMPLES, 0, False), D3DERR_NOTAVAILABLE),
        ("CreateTexture", (4, 4, 1, 0, ARGB, DEFAULT, 1234), E_NOTIMPL),
        ("CreateVertexBuffer", (2**30 + 1, 0, 0, DEFAULT), D3DERR_OUTOFVIDEOMEMORY),
        ("CreateIndexBuffer", (2**30 + 2, 0, D3DFMT_INDEX16, SYSTEM), E_OUTOFMEMORY),
        ("CreateCubeTexture", (8192, 1, 0, D3DFMT_A16B16G16R16F, DEFAULT), D3DERR_OUTOFVIDEOMEMORY),
    ],
    ids=call_id,
)
def test_other_failures(device, method, arguments, code):
    with refused(f"{method}:", code=code):
        getattr(device, method)(*arguments)


def test_a_draw_needs_a_vertex_format(device):
    device.SetVertexDeclaration(None)
    with refused("DrawPrimitiveUP", "SetFVF"):
        device.DrawPrimitiveUP(LIST, 1, VERTICES, 20)
    with refused("DrawPrimitive", "SetFVF"):
        device.DrawPrimitive(LIST, 0, 1)


def test_user_data_cannot_feed_another_stream(device):
    position, color = (D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0), (D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0)
    declare(device, (0, 0, *position), (1, 0, *color))
    device.SetStreamSource(1, vertex_buffer(device, [RED] * 4), 0, 4)
    with refused("DrawPrimitiveUP", "stream 1"):
        device.DrawPrimitiveUP(LIST, 1, VERTICES, 20)


def test_an_indexed_draw_needs_indices(device):
    device.SetIndices(None)
    with refused("DrawIndexedPrimitive", "SetIndices"):
        device.DrawIndexedPrimitive(LIST, 0, 0, 4, 0, 1)


def test_scenes_do_not_nest(device):
    device.BeginScene()
    with refused("BeginScene", "EndScene"):
        device.BeginScene()


def test_there_is_no_depth_to_clear_without_a_depth_surface(device):
    device.SetDepthStencilSurface(None)
    with refused("Clear", "depth surface"):
        clear(device, RED)
    with refused(code=D3DERR_NOTFOUND):
        device.GetDepthStencilSurface()


def test_a_surface_serves_only_its_own_purpose(device):
    with refused("SetRenderTarget", "D3DUSAGE_RENDERTARGET"):
        device.SetRenderTarget(0, new_surface(device, [[RED]], DEFAULT))
    with refused("SetDepthStencilSurface", "D3DUSAGE_DEPTHSTENCIL"):
        device.SetDepthStencilSurface(new_target(device))
    with refused("GetDC"):
        new_surface(device, [[RED]]).GetDC()


def test_locks_stay_within_their_resource(device):
    texture = new_texture(device, solid(RED, 4))
    with refused("LockRect", "Level is 1"):
        texture.LockRect(1, None, 0)
    with refused("LockRect", "4x4"):
        new_surface(device, solid(RED, 4)).LockRect((0, 0, 5, 4), 0)
    texture.LockRect(0, None, 0)
    with refused("LockRect", "locked already"):
        texture.GetSurfaceLevel(0).LockRect(None, 0)
