"""Creates, resets and lets go of the framework's device, and tells the application of each step."""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from typing import Any

from d3d2gl import *
from d3d2gl.dxut.enumeration import DXUTGetD3D9Enumeration
from d3d2gl.dxut.helpers import *
from d3d2gl.dxut.state import *

#: How long a window system gets to grant a size, before the back buffer takes whatever size the window has.
_RESIZE_SECONDS = 1.0


def _tell(callback: Callback[Any], undo: Callback[Any], name: str, code: int) -> None:
    result = callback(state.device, DXUTGetD3D9BackBufferSurfaceDesc())
    if isinstance(result, int) and FAILED(result):
        code = result if result == DXUTERR_MEDIANOTFOUND else code
        raise D3DError(code, str(D3DError(result, f"the {name} callback failed")))
    if state.device:  # The callback may have shut down.
        state.undo.append(undo)


def _adopt(device: IDirect3DDevice9, settings: DXUTDeviceSettings) -> None:
    """Notes what a device that was just made or reset is like, and gives the window its size."""
    surface = device.GetBackBuffer(0, 0, D3DBACKBUFFER_TYPE_MONO)
    state.device, state.settings, state.back_buffer = device, settings, surface.GetDesc()
    surface.Release()
    size = state.sizes[DXUTIsWindowed()] = state.back_buffer.Width, state.back_buffer.Height
    if DXUTIsWindowed() and state.window and state.window.client_size != size:
        state.window.resize(*size)
        if state.window.client_size != size:
            state.resize_deadline = state.clock.GetAbsoluteTime() + _RESIZE_SECONDS
    update_cursor()


def update_cursor() -> None:
    hides = bool(state.device) and not DXUTIsWindowed() and not state.shows_cursor_in_full_screen
    if hides != state.has_hidden_cursor:
        state.has_hidden_cursor = hides
        ShowCursor(not hides)


def release_device() -> None:
    try:
        while state.undo:
            state.undo.pop()()
    finally:
        SAFE_RELEASE(state.device)
        state.device, state.back_buffer, state.undo = None, D3DSURFACE_DESC(), []
        update_cursor()


def _apply(settings: DXUTDeviceSettings) -> None:
    new, old = settings.d3d9, state.settings.d3d9
    if state.device and (new.DeviceType, new.BehaviorFlags) == (old.DeviceType, old.BehaviorFlags):
        if on_lost in state.undo:
            state.undo.pop()()
        state.device.Reset(new.pp)
        _adopt(state.device, settings)
    else:
        release_device()
        d3d = DXUTGetD3D9Object()
        _adopt(d3d.CreateDevice(new.AdapterOrdinal, new.DeviceType, state.window, new.BehaviorFlags, new.pp), settings)
        try:
            _tell(on_created, on_destroyed, "DeviceCreated", DXUTERR_CREATINGDEVICEOBJECTS)
        except BaseException:
            release_device()
            raise
    if state.device:
        _tell(on_reset, on_lost, "DeviceReset", DXUTERR_RESETTINGDEVICEOBJECTS)


@contextmanager
def _changing() -> Iterator[None]:
    if state.is_changing_device:
        raise D3DError(E_FAIL, "the device cannot be changed from one of its own callbacks")
    state.is_changing_device = True
    DXUTPause(True, True)
    try:
        yield
    finally:
        state.is_changing_device = False
        DXUTPause(False, False)


def change_device(wanted: DXUTDeviceSettings, preserves_input: bool = False) -> int:
    """If the new settings fail, the old ones are put back before the error is raised."""
    settings, former = copy(wanted), copy(state.settings) if state.device else None
    state.was_device_asked_for = True
    if not preserves_input:
        DXUTGetD3D9Enumeration().make_valid(settings.d3d9)
    if not on_changing.agrees(settings):
        if not former:
            raise D3DError(E_ABORT, "the ModifyDeviceSettings callback has refused the first device")
        return E_ABORT
    if not state.window:  # The callback has shut down.
        return S_FALSE
    with _changing():
        try:
            _apply(settings)
        except D3DError:
            if former:
                _apply(former)
            raise
    return S_OK


def follow_window() -> None:
    """Resets the device if the window has another size than the back buffer."""
    if not state.window or not state.device or state.is_changing_device or not DXUTIsWindowed():
        return
    if state.window.client_size == state.sizes[True]:
        state.resize_deadline = 0.0
    elif state.clock.GetAbsoluteTime() >= state.resize_deadline:
        settings = DXUTGetDeviceSettings()
        settings.d3d9.pp.BackBufferWidth, settings.d3d9.pp.BackBufferHeight = state.window.client_size
        if change_device(settings, preserves_input=True) == E_ABORT:
            state.sizes[True] = state.window.client_size  # It is not asked again until the size changes again.


def draw_frame() -> None:
    if state.device:
        on_render(state.device, state.time, state.elapsed)
    if state.device:  # The callback may have shut down.
        state.device.Present()


def _current_settings(call: str) -> DXUTDeviceSettings:
    if not state.device:
        raise D3DError(E_FAIL, f"{call}: there is no device; call DXUTCreateDevice first")
    return DXUTGetDeviceSettings()


def DXUTToggleFullScreen() -> int:
    """Returns ``E_ABORT`` if the application's callback refuses."""
    settings = _current_settings("DXUTToggleFullScreen")
    pp = settings.d3d9.pp
    pp.Windowed = not pp.Windowed
    pp.BackBufferWidth, pp.BackBufferHeight = state.sizes.get(bool(pp.Windowed), (640, 480) if pp.Windowed else (0, 0))
    return change_device(settings)


def DXUTToggleREF() -> int:
    """Makes the device anew. Both types are drawn by the same driver."""
    settings = _current_settings("DXUTToggleREF")
    settings.d3d9.DeviceType = D3DDEVTYPE_REF if settings.d3d9.DeviceType == D3DDEVTYPE_HAL else D3DDEVTYPE_HAL
    return change_device(settings)


def DXUTGetD3D9Device() -> "IDirect3DDevice9 | MaybeNone":
    return state.device


def DXUTGetDeviceSettings() -> DXUTDeviceSettings:
    return copy(state.settings)


def DXUTGetD3D9PresentParameters() -> D3DPRESENT_PARAMETERS:
    return DXUTGetDeviceSettings().d3d9.pp


def DXUTGetD3D9BackBufferSurfaceDesc() -> D3DSURFACE_DESC:
    return D3DSURFACE_DESC.from_buffer_copy(state.back_buffer)


def DXUTGetD3D9DeviceCaps() -> D3DCAPS9:
    return state.device.GetDeviceCaps() if state.device else D3DCAPS9()


def DXUTIsWindowed() -> bool:
    return bool(state.settings.d3d9.pp.Windowed)


def DXUTIsVsyncEnabled() -> bool:
    """True while vsync is *off*, as in Microsoft's: the samples show their frame rate only then."""
    return state.settings.d3d9.pp.PresentationInterval == D3DPRESENT_INTERVAL_IMMEDIATE


def DXUTD3DFormatToString(format: int, bWithPrefix: bool) -> str:
    return D3DFORMAT.name_of(format).removeprefix("" if bWithPrefix else "D3DFMT_")


def DXUTGetFrameStats(bIncludeFPS: bool = False) -> str:
    if not state.device:
        return ""
    pp = state.settings.d3d9.pp
    rate = f"{state.fps:.2f} fps " if bIncludeFPS and state.fps else ""
    size, vsync = f"{state.back_buffer.Width}x{state.back_buffer.Height}", "off" if DXUTIsVsyncEnabled() else "on"
    depth = f" ({DXUTD3DFormatToString(pp.AutoDepthStencilFormat, False)})" if pp.EnableAutoDepthStencil else ""
    samples = {0: "", 1: " (Nonmaskable Multisample)"}.get(pp.MultiSampleType, f" ({pp.MultiSampleType}x Multisample)")
    return f"D3D9 {rate}Vsync {vsync} ({size}), {DXUTD3DFormatToString(pp.BackBufferFormat, False)}{depth}{samples}"


def DXUTGetDeviceStats() -> str:
    if not state.device:
        return ""
    settings = state.settings.d3d9
    names = {
        D3DCREATE_PUREDEVICE: "pure hw", D3DCREATE_HARDWARE_VERTEXPROCESSING: "hw",
        D3DCREATE_MIXED_VERTEXPROCESSING: "mixed", D3DCREATE_SOFTWARE_VERTEXPROCESSING: "sw",
    }  # fmt: skip
    processing = next(name for flag, name in names.items() if settings.BehaviorFlags & flag)
    adapter = DXUTGetD3D9Enumeration().GetAdapterInfo(settings.AdapterOrdinal).szUniqueDescription
    return f"{D3DDEVTYPE.name_of(settings.DeviceType).removeprefix('D3DDEVTYPE_')} ({processing} vp): {adapter}"


def DXUTDisplaySwitchingToREFWarning(ver: int = DXUT_D3D9_DEVICE) -> None:
    """There is nothing to warn of: a reference device is as quick as any."""


def DXUTSetMultimonSettings(bAutoChangeAdapter: bool = True) -> None:
    """There is one adapter for all monitors, so the device never has to change."""
