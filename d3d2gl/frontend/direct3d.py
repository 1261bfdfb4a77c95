"""``IDirect3D9``: one adapter, which is the OpenGL driver and the primary monitor."""

from functools import partial
from typing import Any

from d3d2gl import observer
from d3d2gl.api import arguments
from d3d2gl.api.aliases import Data, Hwnd, Null, Struct
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.native import driver
from d3d2gl.backend.texture_formats import DEPTH, RENDERABLE
from d3d2gl.frontend import format_support
from d3d2gl.frontend.caps import device_caps
from d3d2gl.frontend.device import IDirect3DDevice9
from d3d2gl.frontend.gate import Gate
from d3d2gl.frontend.present_parameters import WITHOUT_ALPHA, for_null_device, note_zero_handle
from d3d2gl.frontend.unknown import IUnknown
from d3d2gl.window import display
from d3d2gl.window.embedding import native_handle
from d3d2gl.window.host import HostWindow

_DEVICE_TYPES = D3DDEVTYPE_HAL, D3DDEVTYPE_REF, D3DDEVTYPE_NULLREF
_PROCESSING = D3DCREATE_HARDWARE_VERTEXPROCESSING, D3DCREATE_SOFTWARE_VERTEXPROCESSING, D3DCREATE_MIXED_VERTEXPROCESSING
_MODE_FORMATS = D3DFMT_X8R8G8B8, D3DFMT_R5G6B5
_PCI_VENDORS = {"nvidia": 0x10DE, "amd": 0x1002, "ati ": 0x1002, "intel": 0x8086}


def _require_adapter(Adapter: Any) -> None:
    if arguments.dword(Adapter, "Adapter") != D3DADAPTER_DEFAULT:
        raise invalid_call(f"Adapter is {Adapter}; there is only D3DADAPTER_DEFAULT")


def _device_type(DeviceType: Any) -> int:
    device_type = arguments.dword(DeviceType, "DeviceType")
    if device_type not in _DEVICE_TYPES:
        code = D3DERR_NOTAVAILABLE if device_type == D3DDEVTYPE_SW else D3DERR_INVALIDCALL
        raise failure(code, f"DeviceType is {D3DDEVTYPE.name_of(device_type)}; use D3DDEVTYPE_HAL")
    return device_type


def _verdict(Adapter: Any, DeviceType: Any, available: object) -> int:
    if arguments.dword(Adapter, "Adapter") != D3DADAPTER_DEFAULT:
        return D3DERR_INVALIDCALL
    return D3D_OK if arguments.dword(DeviceType, "DeviceType") in _DEVICE_TYPES and available else D3DERR_NOTAVAILABLE


class IDirect3D9(IUnknown):
    def __init__(self) -> None:
        super().__init__(Gate(multithreaded=True, watchable=False))

    def RegisterSoftwareDevice(self, pInitializeFunction: object) -> int:
        raise failure(D3DERR_NOTAVAILABLE, "there are no pluggable software devices; use D3DDEVTYPE_HAL")

    def GetAdapterCount(self) -> int:
        return 1

    def GetAdapterIdentifier(self, Adapter: int, Flags: int = 0) -> D3DADAPTER_IDENTIFIER9:
        """Returns the structure. ``Description`` is OpenGL's renderer, and ``Driver`` its version."""
        _require_adapter(Adapter)
        found = driver()
        vendor = next((number for name, number in _PCI_VENDORS.items() if name in found.vendor.lower()), 0)
        return D3DADAPTER_IDENTIFIER9(
            found.version.encode()[:511], found.renderer.encode()[:511], rb"\\.\DISPLAY1", VendorId=vendor
        )

    def GetAdapterModeCount(self, Adapter: int, Format: int) -> int:
        is_default = arguments.dword(Adapter, "Adapter") == D3DADAPTER_DEFAULT
        return len(display.display_modes()) if is_default and arguments.dword(Format, "Format") in _MODE_FORMATS else 0

    def EnumAdapterModes(self, Adapter: int, Format: int, Mode: int) -> D3DDISPLAYMODE:
        """Returns the mode."""
        _require_adapter(Adapter)
        index, count = arguments.unsigned(Mode, "Mode"), self.GetAdapterModeCount(Adapter, Format)
        if index >= count:
            raise invalid_call(f"Mode is {index}; GetAdapterModeCount gives {count} for this Format")
        return D3DDISPLAYMODE(*display.display_modes()[index], arguments.dword(Format, "Format"))

    def GetAdapterDisplayMode(self, Adapter: int) -> D3DDISPLAYMODE:
        """Returns the desktop's mode, in the units of ``GetSystemMetrics``."""
        _require_adapter(Adapter)
        return D3DDISPLAYMODE(*display.desktop_mode(), D3DFMT_X8R8G8B8)

    def CheckDeviceType(
        self, Adapter: int, DevType: int, AdapterFormat: int, BackBufferFormat: int, bWindowed: int
    ) -> int:
        """Returns its code, and does not raise."""
        screen = arguments.dword(AdapterFormat, "AdapterFormat")
        back = arguments.dword(BackBufferFormat, "BackBufferFormat")
        if arguments.integer(bWindowed, "bWindowed"):
            can_convert = back in (D3DFMT_UNKNOWN, *format_support.BACK_BUFFER_FORMATS)
            fits = screen in format_support.DISPLAY_FORMATS and can_convert
        else:
            fits = screen in _MODE_FORMATS and WITHOUT_ALPHA.get(back, back) == screen
        return _verdict(Adapter, DevType, fits)

    def CheckDeviceFormat(
        self, Adapter: int, DeviceType: int, AdapterFormat: int, Usage: int, RType: int, CheckFormat: int
    ) -> int:
        """Returns its code, and does not raise."""
        screen, code = arguments.dword(AdapterFormat, "AdapterFormat"), arguments.dword(CheckFormat, "CheckFormat")
        usage, resource_type = arguments.dword(Usage, "Usage"), arguments.dword(RType, "RType")
        if screen == D3DFMT_UNKNOWN:
            return D3DERR_INVALIDCALL
        if code in DEPTH and resource_type == D3DRTYPE_TEXTURE:
            usage |= D3DUSAGE_DEPTHSTENCIL  # Applications ask about filtering a shadow map without it.
        fits = screen in format_support.DISPLAY_FORMATS and not format_support.refusal(code, resource_type, usage)
        verdict = _verdict(Adapter, DeviceType, fits)
        if verdict == D3D_OK and usage & D3DUSAGE_AUTOGENMIPMAP and not format_support.can_generate_mips(code):
            return D3DOK_NOAUTOGEN
        return verdict

    def CheckDeviceMultiSampleType(
        self,
        Adapter: int,
        DeviceType: int,
        SurfaceFormat: int,
        Windowed: int,
        MultiSampleType: int,
        pQualityLevels: Data | Null = None,
    ) -> int:
        """Returns its code. The number of quality levels goes into ``pQualityLevels``, a ``DWORD()``, if given."""
        code = arguments.dword(SurfaceFormat, "SurfaceFormat")
        kind = arguments.dword(MultiSampleType, "MultiSampleType")
        if kind > D3DMULTISAMPLE_16_SAMPLES or code == D3DFMT_UNKNOWN:
            return D3DERR_INVALIDCALL
        can_sample = code in RENDERABLE | DEPTH and code not in format_support.LOCKABLE_DEPTH_FORMATS
        levels = format_support.quality_levels(kind, driver().max_samples) if can_sample or not kind else 0
        if arguments.optional(pQualityLevels) is not None:
            arguments.store(pQualityLevels, max(levels, 1), 4, "pQualityLevels")
        return _verdict(Adapter, DeviceType, levels)

    def CheckDepthStencilMatch(
        self, Adapter: int, DeviceType: int, AdapterFormat: int, RenderTargetFormat: int, DepthStencilFormat: int
    ) -> int:
        """Returns its code, and does not raise."""
        color = arguments.dword(RenderTargetFormat, "RenderTargetFormat")
        depth = arguments.dword(DepthStencilFormat, "DepthStencilFormat")
        return _verdict(Adapter, DeviceType, color in RENDERABLE and depth in DEPTH)

    def CheckDeviceFormatConversion(self, Adapter: int, DeviceType: int, SourceFormat: int, TargetFormat: int) -> int:
        """Returns its code, and does not raise."""
        source, target = arguments.dword(SourceFormat, "SourceFormat"), arguments.dword(TargetFormat, "TargetFormat")
        return _verdict(Adapter, DeviceType, format_support.can_convert(source, target))

    def GetDeviceCaps(self, Adapter: int, DeviceType: int) -> D3DCAPS9:
        """Returns the caps."""
        _require_adapter(Adapter)
        return device_caps(_device_type(DeviceType), driver())

    def GetAdapterMonitor(self, Adapter: int) -> int | None:
        """An opaque handle, or None for an adapter that does not exist."""
        return 1 if arguments.dword(Adapter, "Adapter") == D3DADAPTER_DEFAULT else None

    def CreateDevice(
        self,
        Adapter: int,
        DeviceType: int,
        hFocusWindow: Hwnd | None,
        BehaviorFlags: int,
        pPresentationParameters: Struct,
    ) -> IDirect3DDevice9:
        """Returns the device, which is headless if both windows are None. It fills in open sizes and formats."""
        _require_adapter(Adapter)
        flags = arguments.dword(BehaviorFlags, "BehaviorFlags")
        window = hFocusWindow if isinstance(hFocusWindow, HostWindow) else native_handle(hFocusWindow, "hFocusWindow")
        if flags & sum(_PROCESSING) not in _PROCESSING:
            raise invalid_call(
                "BehaviorFlags must have just one of D3DCREATE_HARDWARE_, _SOFTWARE_ and _MIXED_VERTEXPROCESSING"
            )
        creation = D3DDEVICE_CREATION_PARAMETERS(D3DADAPTER_DEFAULT, _device_type(DeviceType), window, flags)
        if creation.DeviceType == D3DDEVTYPE_NULLREF:
            pPresentationParameters = for_null_device(pPresentationParameters)
        device = IDirect3DDevice9(self, creation, pPresentationParameters)
        if not device._window and creation.DeviceType != D3DDEVTYPE_NULLREF:
            note_zero_handle(pPresentationParameters, hFocusWindow)
        for each in list(observer.observers):
            device._gate.admit("CreateDevice", partial(each.device_created, device))
        return device


def Direct3DCreate9(SDKVersion: int = D3D_SDK_VERSION) -> IDirect3D9:
    arguments.dword(SDKVersion, "SDKVersion")
    return IDirect3D9()
