"""Sloppy calls that Windows' retail runtime accepts succeed, give its result, and are named to observers.

Each comment names the implementations whose source, or whose behaviour for Wine 8, is the evidence.
"""

import ctypes
from ctypes import wintypes

import numpy as np
import pytest
from drawing import *

from d3d2gl import *
from d3d2gl import observer

STRIDE = 20
LEFT, RIGHT = (0, 0, SIZE // 2, SIZE), (SIZE // 2, 0, SIZE, SIZE)


class Listener(observer.Observer):
    def __init__(self):
        self.messages = []

    def tolerated(self, kind, message):
        self.messages.append(message)


@pytest.fixture
def heard():
    listener = Listener()
    observer.add_observer(listener)
    yield listener.messages
    observer.remove_observer(listener)


@pytest.fixture
def sloppy(device, heard):
    """A device on which the test must make a call that is reported."""
    yield device
    assert heard, "observer.tolerate was not called"


def bind_quad(device, rect=WHOLE):
    device.SetFVF(COLORED)
    device.SetStreamSource(0, vertex_buffer(device, colored_quad(GREEN, rect)), 0, STRIDE)


def plain(device, size=8, pool=D3DPOOL_DEFAULT, color=BLACK):
    return new_surface(device, solid(color, size), pool)


# States

HARMLESS_SETTERS = {
    # DXVK, Nine, Wine
    "unknown render state": lambda device: device.SetRenderState(4000, 1),
    "unknown sampler state": lambda device: device.SetSamplerState(0, 0, 1),
    "N-patch segments": lambda device: device.SetNPatchMode(4.0),
    # DXVK, Wine
    "unknown stage state": lambda device: device.SetTextureStageState(0, 99, 1),
    "state of no sampler": lambda device: device.SetSamplerState(20, D3DSAMP_ADDRESSU, D3DTADDRESS_CLAMP),
    "texture of no sampler": lambda device: device.SetTexture(20, new_texture(device, [[RED]])),
    "Direct3D 7's world transform": lambda device: device.SetTransform(1, translation(100)),
    "product of no transform": lambda device: device.MultiplyTransform(24, translation(100)),
    "clip plane past the last": lambda device: device.SetClipPlane(40, (1, 0, 0, -100)),
    "palette that was never set": lambda device: device.SetCurrentTexturePalette(5),
    "stride above the caps": lambda device: device.SetStreamSource(1, vertex_buffer(device, [0]), 0, 4096),
    "int constants past the last": lambda device: device.SetVertexShaderConstantI(15, [1] * 8, 2),
    "bool constants past the last": lambda device: device.SetVertexShaderConstantB(15, [1, 1], 2),
    "FVF with nine coordinate sets": lambda device: device.SetFVF(D3DFVF_XYZ | D3DFVF_TEX8 | D3DFVF_TEX1),
    # Nine, for Halo; Wine
    "software processing": lambda device: device.SetSoftwareVertexProcessing(True),
}


@pytest.mark.parametrize("name", HARMLESS_SETTERS)
def test_a_setter_that_means_nothing_leaves_the_picture_alone(sloppy, name):
    assert HARMLESS_SETTERS[name](sloppy) == D3D_OK
    fill(sloppy, GREEN)
    assert colors(sloppy) == {GREEN}


def test_a_stage_past_the_last_is_the_last(sloppy):
    # DXVK, for Dawn of Magic 2
    sloppy.SetTextureStageState(11, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2)
    assert sloppy.GetTextureStageState(7, D3DTSS_TEXTURETRANSFORMFLAGS) == D3DTTFF_COUNT2
    assert sloppy.GetTextureStageState(11, D3DTSS_TEXTURETRANSFORMFLAGS) == D3DTTFF_COUNT2


def test_a_sampler_that_does_not_exist_holds_nothing(sloppy):
    # DXVK, Wine
    assert sloppy.GetTexture(20) is None
    assert sloppy.GetSamplerState(20, D3DSAMP_ADDRESSU) == 0


def test_a_retired_render_state_keeps_its_value(device):
    # DXVK, Nine, Wine. This is Direct3D 8's ZBIAS.
    device.SetRenderState(47, 5)
    assert device.GetRenderState(47) == 5


def test_no_constants_need_no_data(device):
    # DXVK, Nine
    assert device.SetVertexShaderConstantF(0, None, 0) == device.SetPixelShaderConstantF(0, 0, 0) == D3D_OK


def test_a_light_of_no_type_lights_nothing(sloppy):
    # DXVK, Nine
    sloppy.SetLight(0, D3DLIGHT9(0, (1, 1, 1, 1), Direction=(0, 0, 1), Range=100, Attenuation0=1))
    sloppy.LightEnable(0, True)
    sloppy.SetMaterial(D3DMATERIAL9((1, 1, 1, 1), Emissive=(0, 0, 1, 0)))
    draw(sloppy, D3DFVF_XYZ | D3DFVF_NORMAL, [floats(x, y, 0.5, 0, 0, -1) for x, y in CORNERS])
    assert colors(sloppy) == {BLUE}


def test_a_huge_viewport_is_kept(sloppy):
    # DXVK, Nine, Wine
    sloppy.SetViewport((0, 0, 100_000, 100_000, 0, 1))
    assert sloppy.GetViewport().Width == 100_000
    clear(sloppy, GREEN)
    assert colors(sloppy) == {GREEN}


def test_a_scratch_texture_can_be_set(sloppy):
    # DXVK, Wine
    texture = new_texture(sloppy, [[RED]], D3DPOOL_SCRATCH)
    show(sloppy, texture)
    assert sloppy.GetTexture(0) is texture


@pytest.mark.parametrize("kind", [D3DQUERYTYPE_EVENT, D3DQUERYTYPE_TIMESTAMP])
def test_beginning_a_query_that_only_ends_does_nothing(sloppy, kind):
    # DXVK, Nine, Wine
    query = sloppy.CreateQuery(kind)
    query.Issue(D3DISSUE_BEGIN)
    query.Issue(D3DISSUE_END)
    read(sloppy)
    assert S_OK in (query.GetData(None, 0, D3DGETDATA_FLUSH) for _ in range(100_000))


def test_three_floats_do_for_a_register(sloppy):
    # No implementation can know the size of what the pointer points to.
    sloppy.SetVertexShaderConstantF(0, np.full(12, 9, "f4"), 3)
    sloppy.SetVertexShaderConstantF(0, np.arange(1, 8, dtype="f4"), 2)
    assert sloppy.GetVertexShaderConstantF(0, 3).tolist() == [[1, 2, 3, 4], [5, 6, 7, 0], [9, 9, 9, 9]]
    with refused("holds 4 numbers"):
        sloppy.SetPixelShaderConstantF(0, (1, 2, 3, 4), 2)


def test_an_unlock_too_many_does_nothing(sloppy):
    assert vertex_buffer(sloppy, [0]).Unlock() == D3D_OK


def test_clearing_stencil_that_is_not_there_clears_the_rest(sloppy):
    sloppy.SetDepthStencilSurface(sloppy.CreateDepthStencilSurface(SIZE, SIZE, D3DFMT_D16))
    sloppy.Clear(0, None, D3DCLEAR_TARGET | D3DCLEAR_STENCIL, GREEN, 1.0, 0)
    assert colors(sloppy) == {GREEN}


# Draws and buffers. No implementation checks a draw's range.


def test_a_draw_past_the_vertices_draws_those_that_exist(sloppy):
    bind_quad(sloppy, LEFT)
    sloppy.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 50)
    assert covered(sloppy) == area(*LEFT)


def test_a_draw_past_the_indices_draws_those_that_exist(sloppy):
    bind_quad(sloppy, LEFT)
    sloppy.SetIndices(index_buffer(sloppy, [0, 1, 2, 2, 1, 3]))
    sloppy.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 4, 0, 6)
    assert covered(sloppy) == area(*LEFT)


@pytest.mark.parametrize("wild, dtype", [(4, "u2"), (0xFFFF, "u2"), (0xFFFFFFFF, "u4")])
def test_a_wild_index_spares_the_other_triangles(sloppy, wild, dtype):
    bind_quad(sloppy, LEFT)
    sloppy.SetIndices(index_buffer(sloppy, [0, 1, 2, wild, wild, wild, 2, 1, 3], dtype))
    sloppy.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 4, 0, 3)
    assert covered(sloppy) == area(*LEFT)


NOTHING_TO_DRAW = {
    "start past the end": lambda device: device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 100, 2),
    "base before the start": lambda device: device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, -50, 0, 4, 0, 2),
    "first index past the end": lambda device: device.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 4, 50, 2),
    "no stream": lambda device: (device.SetStreamSource(0, 0, 0, 0), device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)),
    "no position": lambda device: (device.SetFVF(D3DFVF_DIFFUSE), device.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)),
}


@pytest.mark.parametrize("name", NOTHING_TO_DRAW)
def test_a_draw_of_nothing_that_exists_draws_nothing(sloppy, name):
    bind_quad(sloppy)
    sloppy.SetIndices(index_buffer(sloppy, [0, 1, 2, 3]))
    NOTHING_TO_DRAW[name](sloppy)
    assert colors(sloppy) == {BLACK}


def test_more_instances_than_there_is_data_for_draw_those_that_exist(sloppy):
    render_states(sloppy, LIGHTING=False, ZFUNC=D3DCMP_LESS)
    declare(sloppy, (0, 0, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION, 0), (1, 0, D3DDECLTYPE_D3DCOLOR, 10, 0))
    sloppy.SetStreamSource(0, vertex_buffer(sloppy, [floats(x, y, 0.5) for x, y in CORNERS]), 0, 12)
    sloppy.SetStreamSource(1, vertex_buffer(sloppy, [GREEN]), 0, 4)
    sloppy.SetStreamSourceFreq(0, D3DSTREAMSOURCE_INDEXEDDATA | 5)
    sloppy.SetStreamSourceFreq(1, D3DSTREAMSOURCE_INSTANCEDATA | 1)
    sloppy.SetIndices(index_buffer(sloppy, [0, 1, 2, 3]))
    sloppy.DrawIndexedPrimitive(D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2)
    assert colors(sloppy) == {GREEN}


def test_a_lock_past_the_end_reaches_what_exists(sloppy):
    # DXVK, Nine, Wine
    buffer = sloppy.CreateVertexBuffer(80, 0, 0, D3DPOOL_MANAGED)
    buffer.Lock(0, 400, 0)[:80] = pack(colored_quad(GREEN))
    buffer.Unlock()
    buffer.Lock(500, 4, 0)
    buffer.Unlock()
    sloppy.SetFVF(COLORED)
    sloppy.SetStreamSource(0, buffer, 0, STRIDE)
    sloppy.DrawPrimitive(D3DPT_TRIANGLESTRIP, 0, 2)
    assert colors(sloppy) == {GREEN}


# Images


@pytest.mark.parametrize("pool, usage", [(D3DPOOL_MANAGED, 0), (D3DPOOL_DEFAULT, D3DUSAGE_DYNAMIC)])
def test_a_rectangle_past_a_texture_locks_what_exists(sloppy, pool, usage):
    # DXVK, Nine, Wine
    texture = new_texture(sloppy, solid(RED, 2), pool, usage)
    paint(texture, solid(GREEN, 2), rect=(0, 0, 20, 20))
    show(sloppy, texture)
    assert colors(sloppy) == {GREEN}


def test_an_empty_rectangle_can_be_locked(sloppy):
    # DXVK, for Legends of Eisenwald; Nine; Wine
    surface = plain(sloppy, pool=D3DPOOL_SYSTEMMEM)
    assert surface.LockRect((2, 2, 2, 2), 0).Pitch == 32
    assert surface.UnlockRect() == D3D_OK


def test_a_dirty_rectangle_is_cut_to_the_texture(sloppy):
    # DXVK, Nine
    source, target = new_texture(sloppy, solid(RED, 2), D3DPOOL_SYSTEMMEM), target_texture(sloppy, 2)
    sloppy.UpdateTexture(source, target)
    paint(source, solid(GREEN, 2), flags=D3DLOCK_NO_DIRTY_UPDATE)
    source.AddDirtyRect((0, 0, 20, 20))
    sloppy.UpdateTexture(source, target)
    assert colors(sloppy, target.GetSurfaceLevel(0)) == {GREEN}


def test_a_fill_is_cut_to_the_surface(sloppy):
    # DXVK, Nine
    sloppy.ColorFill(sloppy.GetRenderTarget(0), (SIZE // 2, 0, 100, 100), GREEN)
    sloppy.ColorFill(sloppy.GetRenderTarget(0), (2, 2, 2, 2), RED)
    assert covered(sloppy) == area(*RIGHT)


def test_a_locked_surface_can_be_filled(sloppy):
    # DXVK, Nine, Wine
    surface = plain(sloppy)
    surface.LockRect(None, D3DLOCK_READONLY)
    sloppy.ColorFill(surface, None, GREEN)
    surface.UnlockRect()
    assert set(contents(surface).ravel()) == {GREEN}


def test_an_empty_stretch_copies_nothing(sloppy):
    # DXVK, Nine
    sloppy.StretchRect(plain(sloppy, color=RED), None, sloppy.GetRenderTarget(0), (2, 2, 2, 2), D3DTEXF_NONE)
    assert colors(sloppy) == {BLACK}


@pytest.mark.parametrize("from_target", [False, True])
def test_a_plain_surface_can_be_stretched_to(sloppy, from_target):
    # DXVK, Wine
    clear(sloppy, GREEN)
    source, target = sloppy.GetRenderTarget(0) if from_target else plain(sloppy, 4, color=GREEN), plain(sloppy)
    sloppy.StretchRect(source, None, target, None, D3DTEXF_POINT)
    assert set(contents(target).ravel()) == {GREEN}


@pytest.mark.parametrize("size", [2, 8])
def test_single_levels_of_different_sizes_are_updated_where_they_overlap(sloppy, size):
    # DXVK, Nine
    target = target_texture(sloppy, 4)
    sloppy.UpdateTexture(new_texture(sloppy, solid(GREEN, size), D3DPOOL_SYSTEMMEM), target)
    assert (read(sloppy, target.GetSurfaceLevel(0))[:size, :size] == GREEN).all()


def test_any_filter_but_none_can_make_mip_levels(sloppy):
    # DXVK, Nine, Wine
    texture = target_texture(sloppy, usage=D3DUSAGE_AUTOGENMIPMAP)
    texture.SetAutoGenFilterType(D3DTEXF_GAUSSIANQUAD)
    assert texture.GetAutoGenFilterType() == D3DTEXF_GAUSSIANQUAD


@pytest.mark.parametrize("usage", [D3DUSAGE_QUERY_SRGBREAD, D3DUSAGE_QUERY_LEGACYBUMPMAP, D3DUSAGE_DMAP])
def test_a_usage_that_only_asks_is_ignored_by_create(sloppy, usage):
    # DXVK, Wine
    assert sloppy.CreateTexture(4, 4, 1, usage, D3DFMT_R32F, D3DPOOL_MANAGED).GetLevelDesc(0).Format == D3DFMT_R32F


def test_a_depth_texture_needs_no_usage(sloppy):
    # DXVK, Wine
    assert sloppy.CreateTexture(4, 4, 1, 0, D3DFMT_D24S8, D3DPOOL_DEFAULT).GetLevelDesc(0).Usage == 0


def test_a_plain_surface_can_have_a_lockable_depth_format(device):
    # DXVK, Wine
    surface = device.CreateOffscreenPlainSurface(4, 4, D3DFMT_D16_LOCKABLE, D3DPOOL_SYSTEMMEM)
    assert contents(surface, "u2").shape == (4, 4)


def test_scratch_images_are_not_bound_by_the_device(device):
    # Microsoft's page on D3DPOOL; Wine
    width = 2 * device.GetDeviceCaps().MaxTextureWidth
    assert contents(device.CreateOffscreenPlainSurface(width, 1, D3DFMT_L8, D3DPOOL_SCRATCH), "u1").size == width


# Presentation


def test_a_gamma_call_cannot_fail(sloppy):
    # DXVK, Wine. The methods return void.
    before = sloppy.GetGammaRamp(0)
    sloppy.SetGammaRamp(1, 0, D3DGAMMARAMP())
    sloppy.SetGammaRamp(0, 0, None)
    assert sloppy.GetGammaRamp(0) == before


def test_the_front_buffer_can_be_read_without_alpha(sloppy):
    # DXVK, Wine
    clear(sloppy, GREEN)
    sloppy.Present()
    surface = sloppy.CreateOffscreenPlainSurface(SIZE, SIZE, D3DFMT_X8R8G8B8, D3DPOOL_SYSTEMMEM)
    sloppy.GetFrontBufferData(0, surface)
    assert set((contents(surface) & 0xFFFFFF).ravel()) == {0x00FF00}


def test_a_null_reference_device_takes_any_parameters():
    # DXVK, for Black Desert
    device = Direct3DCreate9().CreateDevice(
        0, D3DDEVTYPE_NULLREF, None, D3DCREATE_SOFTWARE_VERTEXPROCESSING, D3DPRESENT_PARAMETERS()
    )
    assert device.CreateTexture(4, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_SCRATCH).GetLevelCount() == 1


# NULL and ctypes. These are right in C, so nothing is reported.

ZERO_FOR_NULL = {
    "Clear": lambda device: device.Clear(0, 0, D3DCLEAR_TARGET, GREEN, 1.0, 0),
    "Present": lambda device: device.Present(0, 0, 0, 0),
    "swap chain's Present": lambda device: device.GetSwapChain(0).Present(0, 0, 0, 0, 0),
    "SetTexture": lambda device: (device.SetTexture(0, new_texture(device, [[RED]])), device.SetTexture(0, 0)),
    "SetVertexShader": lambda device: device.SetVertexShader(0),
    "SetPixelShader": lambda device: device.SetPixelShader(0),
    "SetVertexDeclaration": lambda device: device.SetVertexDeclaration(0),
    "SetStreamSource": lambda device: device.SetStreamSource(0, 0, 0, 0),
    "SetIndices": lambda device: device.SetIndices(0),
    "SetRenderTarget": lambda device: device.SetRenderTarget(1, 0),
    "SetDepthStencilSurface": lambda device: device.SetDepthStencilSurface(0),
    "ColorFill": lambda device: device.ColorFill(plain(device), 0, RED),
    "StretchRect": lambda device: device.StretchRect(plain(device), 0, plain(device), 0, D3DTEXF_NONE),
    "UpdateSurface": lambda device: device.UpdateSurface(plain(device, pool=D3DPOOL_SYSTEMMEM), 0, plain(device), 0),
    "LockRect": lambda device: (plain(device).LockRect(0, 0), new_texture(device, [[RED]]).LockRect(0, 0, 0)),
    "LockBox": lambda device: device.CreateVolumeTexture(1, 1, 1, 1, 0, D3DFMT_L8, 1, 0).LockBox(0, 0, 0),
    "AddDirtyRect": lambda device: new_texture(device, [[RED]]).AddDirtyRect(0),
    "GetData": lambda device: device.CreateQuery(D3DQUERYTYPE_EVENT).GetData(0, 0, 0),
    "pSharedHandle": lambda device: device.CreateIndexBuffer(2, 0, D3DFMT_INDEX16, 1, ctypes.c_void_p()),
    "pQualityLevels": lambda device: device.GetDirect3D().CheckDeviceMultiSampleType(0, 1, D3DFMT_X8R8G8B8, 1, 0, 0),
}


@pytest.mark.parametrize("name", ZERO_FOR_NULL)
def test_zero_is_null(device, heard, name):
    ZERO_FOR_NULL[name](device)
    fill(device, GREEN)
    assert colors(device) == {GREEN}
    assert not heard


def test_a_program_written_on_ctypes_draws(device):
    class Vertex(ctypes.Structure):
        _fields_ = [("x", FLOAT), ("y", FLOAT), ("z", FLOAT), ("rhw", FLOAT), ("color", D3DCOLOR)]

    vertices = (Vertex * 4)(*(Vertex(*corner, GREEN) for corner in quad()))
    buffer = device.CreateVertexBuffer(ctypes.sizeof(vertices), 0, COLORED, D3DPOOL.MANAGED)
    memmove(buffer.Lock(0, 0, 0), vertices, ctypes.sizeof(vertices))
    buffer.Unlock()
    device.SetFVF(COLORED)
    device.SetStreamSource(0, buffer, 0, ctypes.sizeof(Vertex))
    device.SetRenderState(D3DRS.SCISSORTESTENABLE, BOOL(1))
    device.SetScissorRect(ctypes.byref(wintypes.RECT(*LEFT)))
    device.DrawPrimitive(D3DPT.TRIANGLESTRIP, 0, UINT(2))
    assert covered(device, GREEN) == area(*LEFT)


def test_foreign_present_parameters_are_completed():
    class Parameters(ctypes.Structure):
        _fields_ = [(name, wintypes.DWORD) for name, _ in D3DPRESENT_PARAMETERS._fields_]

    given = Parameters(SIZE, SIZE, SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True)
    Direct3DCreate9().CreateDevice(0, D3DDEVTYPE_HAL, 0, D3DCREATE_HARDWARE_VERTEXPROCESSING, ctypes.byref(given))
    assert (given.BackBufferFormat, given.BackBufferCount) == (D3DFMT_X8R8G8B8, 1)


# What Windows refuses, or would crash on

REFUSED = {
    "float constants past the last": lambda device: device.SetPixelShaderConstantF(223, np.zeros(8), 2),
    "stream past the last": lambda device: device.SetStreamSource(16, None, 0, 0),
    "indexed draw without indices": lambda device: device.DrawIndexedPrimitive(D3DPT_TRIANGLELIST, 0, 0, 4, 0, 1),
    "user memory that is too short": lambda device: device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, bytes(40), STRIDE),
    "stretch from outside": lambda device: device.StretchRect(plain(device), (0, 0, 20, 20), new_target(device)),
    "system surface locked outside": lambda device: plain(device, pool=D3DPOOL_SYSTEMMEM).LockRect((0, 0, 20, 20), 0),
    "NULL viewport": lambda device: device.SetViewport(0),
    "NULL first target": lambda device: device.SetRenderTarget(0, 0),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_windows_refuses_still_raises(device, name):
    bind_quad(device)
    with refused():
        REFUSED[name](device)


def test_a_quality_level_without_multisampling_is_ignored(tolerated):
    device = new_device(MultiSampleQuality=1)
    target = device.CreateRenderTarget(8, 8, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, 3, False)
    assert target.GetDesc().MultiSampleQuality == 0 and "quality is 3" in tolerated[-1]


@pytest.mark.parametrize("indexed", [False, True])
def test_a_user_draw_with_no_position_draws_nothing(device, tolerated, indexed):
    device.SetFVF(D3DFVF_DIFFUSE)
    if indexed:
        device.DrawIndexedPrimitiveUP(D3DPT_TRIANGLELIST, 0, 3, 1, pack(0, 1, 2), D3DFMT_INDEX32, bytes(12), 4)
    else:
        device.DrawPrimitiveUP(D3DPT_TRIANGLELIST, 1, bytes(12), 4)
    assert colors(device) == {BLACK} and "no position" in tolerated[0]
