"""Creating and resetting devices, presenting, the cursor and the adapter's answers."""

import ctypes

import pytest
from drawing import *

HARDWARE = D3DCREATE_HARDWARE_VERTEXPROCESSING


def front_colors(chain, size=SIZE):
    surface = new_surface(chain.GetDevice(), solid(0, size))
    chain.GetFrontBufferData(surface)
    return set(contents(surface).ravel().tolist())


def test_a_headless_device_fills_in_what_was_left_open():
    given = D3DPRESENT_PARAMETERS(SwapEffect=D3DSWAPEFFECT_DISCARD, Windowed=True)
    device = Direct3DCreate9(D3D_SDK_VERSION).CreateDevice(0, D3DDEVTYPE_HAL, None, HARDWARE, given)
    assert bytes(given)[:16] == pack(640, 480, D3DFMT_X8R8G8B8, 1)
    assert device.GetSwapChain(0).GetPresentParameters() == given
    assert device.GetCreationParameters() == D3DDEVICE_CREATION_PARAMETERS(0, D3DDEVTYPE_HAL, None, HARDWARE)
    assert surface_to_array(device).shape == (480, 640, 4)


@pytest.mark.parametrize("flags", [0, HARDWARE | D3DCREATE_SOFTWARE_VERTEXPROCESSING])
def test_a_device_needs_one_kind_of_vertex_processing(flags):
    with refused("CreateDevice", "BehaviorFlags"):
        new_device(flags)


def test_devices_draw_in_turn_and_outlive_each_other(device):
    other = new_device()
    for column in range(SIZE):
        show(device, new_texture(device, [[RED]]), rect=(column, 0, column + 1, SIZE))
        other.Clear(1, [(column, 0, column + 1, SIZE)], D3DCLEAR_TARGET, GREEN, 1.0, 0)
    assert (surface_to_array(other) == [0, 255, 0, 255]).all()
    assert other.Release() == 0
    assert colors(device) == {RED}


def test_reset_gives_new_buffers_and_default_states_and_keeps_resources(device):
    texture, target = new_texture(device, [[GREEN]]), target_texture(device)
    device.SetRenderTarget(0, target.GetSurfaceLevel(0))
    show(device, texture)
    render_states(device, CULLMODE=D3DCULL_CW)
    old_back_buffer = device.GetBackBuffer(0, 0, 0)
    device.Reset(parameters(BackBufferWidth=24, BackBufferHeight=8))
    assert (device.GetRenderState(D3DRS_CULLMODE), device.GetTexture(0)) == (D3DCULL_CCW, None)
    assert bytes(device.GetViewport()) == pack(0, 0, 24, 8, 0.0, 1.0)
    assert (device.GetDepthStencilSurface().GetDesc().Width, old_back_buffer.GetDesc().Width) == (24, SIZE)
    clear(device)
    show(device, texture, rect=(0, 0, 12, 8))
    show(device, target, rect=(12, 0, 24, 8))
    assert covered(device, GREEN) == area(0, 0, 24, 8)
    assert device.TestCooperativeLevel() == D3D_OK


@pytest.mark.parametrize("samples", [0, 4])
def test_the_front_buffer_is_the_last_frame_presented_and_opaque(device, samples):
    device.Reset(parameters(MultiSampleType=samples))
    clear(device)
    fill(device, 0x00123456)
    device.Present()
    fill(device, RED)
    assert front_colors(device.GetSwapChain(0)) == {0xFF123456}


def test_the_front_buffer_fits_a_surface_of_the_desktops_size(device):
    fill(device, RED, (0, 0, 3, 2))
    device.Present()
    mode = device.GetDisplayMode(0)
    surface = device.CreateOffscreenPlainSurface(mode.Width, mode.Height, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM)
    device.GetFrontBufferData(0, surface)
    assert (contents(surface) == RED).sum() == 6


def test_the_copy_effect_keeps_the_back_buffer(device):
    device.Reset(parameters(SwapEffect=D3DSWAPEFFECT_COPY))
    clear(device, GREEN)
    device.Present()
    assert colors(device) == front_colors(device.GetSwapChain(0)) == {GREEN}


def test_the_flip_effect_turns_the_buffers_round(device):
    device.Reset(parameters(SwapEffect=D3DSWAPEFFECT_FLIP, BackBufferCount=2))
    clear(device)
    render_states(device, ZENABLE=False)
    for color in (RED, GREEN, BLUE):
        fill(device, color)
        device.Present()
    assert [colors(device, device.GetBackBuffer(0, index, 0)) for index in range(2)] == [{RED}, {GREEN}]
    assert front_colors(device.GetSwapChain(0)) == {BLUE}


def test_an_additional_swap_chain_has_its_own_buffers(device):
    chain = device.CreateAdditionalSwapChain(parameters(BackBufferWidth=8, BackBufferHeight=8))
    fill(device, RED)
    device.Present()
    device.SetRenderTarget(0, chain.GetBackBuffer(0, D3DBACKBUFFER_TYPE_MONO))
    fill(device, GREEN)
    chain.Present()
    assert (front_colors(chain, 8), front_colors(device.GetSwapChain(0))) == ({GREEN}, {RED})
    assert device.GetNumberOfSwapChains() == 1


def test_a_lockable_back_buffer(device):
    device.Reset(parameters(Flags=D3DPRESENTFLAG_LOCKABLE_BACKBUFFER))
    back = device.GetBackBuffer(0, 0, 0)
    for color in (GREEN, BLUE):
        write_rows(back.LockRect(None, 0), solid(color, SIZE))
        back.UnlockRect()
        device.Present()
        assert front_colors(device.GetSwapChain(0)) == {color}


def test_full_screen_sets_the_display_mode(device):
    mode = device.GetDirect3D().EnumAdapterModes(0, D3DFMT_X8R8G8B8, 0)
    device.Reset(parameters(Windowed=False, BackBufferWidth=mode.Width, BackBufferHeight=mode.Height))
    assert device.GetDisplayMode(0) == mode
    assert device.GetRasterStatus(0).ScanLine < mode.Height


def test_the_gamma_ramp_starts_linear_and_leaves_a_window_alone():
    device = new_device()
    assert list(device.GetGammaRamp(0).green) == [257 * level for level in range(256)]
    device.SetGammaRamp(0, 0, D3DGAMMARAMP())
    clear(device, GREEN)
    device.Present()
    assert (device.GetGammaRamp(0), front_colors(device.GetSwapChain(0))) == (D3DGAMMARAMP(), {GREEN})


def test_the_cursor_shows_once_it_has_a_picture():
    device = new_device()
    assert [device.ShowCursor(True), device.ShowCursor(True)] == [False, False]
    with refused("SetCursorProperties", "powers of two"):
        device.SetCursorProperties(0, 0, new_surface(device, solid(RED, 3)))
    device.SetCursorProperties(1, 1, new_surface(device, solid(RED, 32)))
    device.SetCursorPosition(4, 4, 0)
    assert [device.ShowCursor(True), device.ShowCursor(False), device.ShowCursor(False)] == [False, True, False]


def test_available_memory_falls_with_the_default_pool():
    device = new_device()
    before, target = device.GetAvailableTextureMem(), new_target(device, 1024)
    assert before - device.GetAvailableTextureMem() == 4 << 20
    target.Release()
    assert device.GetAvailableTextureMem() == before


def test_questions_return_their_answers():
    direct3d, adapter, levels = Direct3DCreate9(D3D_SDK_VERSION), (0, D3DDEVTYPE_HAL), ctypes.c_uint32()
    screen, yes, no = D3DFMT_X8R8G8B8, D3D_OK, D3DERR_NOTAVAILABLE
    assert [direct3d.CheckDeviceType(*adapter, screen, D3DFMT_R5G6B5, windowed) for windowed in (1, 0)] == [yes, no]
    assert [direct3d.CheckDepthStencilMatch(*adapter, screen, screen, f) for f in (D3DFMT_D16, screen)] == [yes, no]
    assert [direct3d.CheckDeviceFormatConversion(*adapter, screen, f) for f in (D3DFMT_R5G6B5, D3DFMT_DXT1)] == [
        yes,
        no,
    ]
    assert [direct3d.CheckDeviceMultiSampleType(*adapter, screen, True, n, levels) for n in (15, 4)] == [no, yes]
    assert levels.value == 1
    assert direct3d.CheckDeviceType(1, D3DDEVTYPE_HAL, screen, screen, True) == D3DERR_INVALIDCALL


def test_the_caps_offer_the_whole_pipeline_and_no_patches(device):
    caps = device.GetDeviceCaps()
    assert caps == device.GetDirect3D().GetDeviceCaps(0, D3DDEVTYPE_HAL)
    assert (caps.MaxActiveLights, caps.MaxTextureBlendStages, caps.MaxVertexBlendMatrixIndex) == (8, 8, 255)
    assert not caps.DevCaps & (D3DDEVCAPS_RTPATCHES | D3DDEVCAPS_NPATCHES)
    widest = new_texture(device, [[RED] * (caps.MaxTextureWidth - 1) + [GREEN]])
    assert sample(device, widest, 1 - 0.5 / caps.MaxTextureWidth, 0, 0) == GREEN


def test_the_one_adapter_describes_itself(device):
    direct3d, screen = device.GetDirect3D(), D3DFMT_X8R8G8B8
    modes = [direct3d.EnumAdapterModes(0, screen, n) for n in range(direct3d.GetAdapterModeCount(0, screen))]
    assert direct3d.GetAdapterDisplayMode(0) == device.GetDisplayMode(0)
    assert direct3d.GetAdapterDisplayMode(0) in modes
    assert direct3d.GetAdapterIdentifier(0, 0).Description
    assert (direct3d.GetAdapterCount(), direct3d.GetAdapterMonitor(1)) == (1, None)
    with refused("EnumAdapterModes", "GetAdapterModeCount"):
        direct3d.EnumAdapterModes(0, screen, len(modes))
    assert (device.ValidateDevice(), device.SetDialogBoxMode(True), device.GetNPatchMode()) == (1, D3D_OK, 0)


@pytest.mark.parametrize("source", [(0, 0, 64, 64), (-4, -4, 8, 8), (0, 0, 0, 0)])
def test_present_clips_its_source_rectangle(source):
    device = new_device(SwapEffect=D3DSWAPEFFECT_COPY)
    clear(device, GREEN)
    device.Present(source, None)
    assert front_colors(device.GetSwapChain(0)) == {GREEN}
