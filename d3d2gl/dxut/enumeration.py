"""Lists the devices, formats and modes that the adapter has and the application accepts, and chooses among them."""

import sys
from collections.abc import Callable, Iterable, Iterator
from ctypes import c_uint32
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

from d3d2gl import *
from d3d2gl.dxut.helpers import DXUTERR_NOCOMPATIBLEDEVICES, CGrowableArray, MaybeNone
from d3d2gl.dxut.state import DXUTD3D9DeviceSettings, DXUTGetD3D9Object, is_acceptable, state

# Each in the order of preference
_ADAPTER_FORMATS = D3DFMT_X8R8G8B8, D3DFMT_R5G6B5
_BACK_BUFFER_FORMATS = (
    D3DFMT_X8R8G8B8, D3DFMT_A8R8G8B8, D3DFMT_A2R10G10B10, D3DFMT_R5G6B5, D3DFMT_A1R5G5B5, D3DFMT_X1R5G5B5,
)  # fmt: skip
_DEPTH_FORMATS = D3DFMT_D24X8, D3DFMT_D24S8, D3DFMT_D32, D3DFMT_D24X4S4, D3DFMT_D16, D3DFMT_D15S1
_INTERVALS = (
    D3DPRESENT_INTERVAL_DEFAULT, D3DPRESENT_INTERVAL_IMMEDIATE, D3DPRESENT_INTERVAL_ONE, D3DPRESENT_INTERVAL_TWO,
    D3DPRESENT_INTERVAL_THREE, D3DPRESENT_INTERVAL_FOUR,
)  # fmt: skip
_SOFTWARE, _HARDWARE = D3DCREATE_SOFTWARE_VERTEXPROCESSING, D3DCREATE_HARDWARE_VERTEXPROCESSING
_PURE, _MIXED = _HARDWARE | D3DCREATE_PUREDEVICE, D3DCREATE_MIXED_VERTEXPROCESSING


class CD3D9EnumDSMSConflict(NamedTuple):
    DSFormat: int
    MSType: int


@dataclass(eq=False)
class CD3D9EnumAdapterInfo:
    AdapterOrdinal: int
    AdapterIdentifier: D3DADAPTER_IDENTIFIER9
    szUniqueDescription: str
    displayModeList: CGrowableArray[D3DDISPLAYMODE]
    deviceInfoList: "CGrowableArray[CD3D9EnumDeviceInfo]" = field(default_factory=CGrowableArray)


@dataclass(eq=False)
class CD3D9EnumDeviceInfo:
    AdapterOrdinal: int
    DeviceType: int
    Caps: D3DCAPS9
    deviceSettingsComboList: "CGrowableArray[CD3D9EnumDeviceSettingsCombo]" = field(default_factory=CGrowableArray)


@dataclass(eq=False)
class CD3D9EnumDeviceSettingsCombo:
    AdapterOrdinal: int
    DeviceType: int
    AdapterFormat: int
    BackBufferFormat: int
    Windowed: bool
    pAdapterInfo: CD3D9EnumAdapterInfo
    pDeviceInfo: CD3D9EnumDeviceInfo
    depthStencilFormatList: CGrowableArray[int] = field(default_factory=CGrowableArray)
    multiSampleTypeList: CGrowableArray[int] = field(default_factory=CGrowableArray)
    multiSampleQualityList: CGrowableArray[int] = field(default_factory=CGrowableArray)
    presentIntervalList: CGrowableArray[int] = field(default_factory=CGrowableArray)
    DSMSConflictList: CGrowableArray[CD3D9EnumDSMSConflict] = field(default_factory=CGrowableArray)


def _first_of(wishes: Iterable[int], choices: list[int]) -> int:
    return next((wish for wish in (*wishes, *choices) if wish in choices), 0)


class CD3D9Enumeration:
    """What is set here takes effect at the next ``Enumerate``, which ``DXUTCreateDevice`` calls."""

    def __init__(self) -> None:
        self._adapters = CGrowableArray[CD3D9EnumAdapterInfo]()
        self._has_enumerated, self._requires_blending, self._most_qualities = False, True, 0xFFFF
        self.SetResolutionMinMax(640, 480, sys.maxsize, sys.maxsize)
        self.SetPossibleVertexProcessingList(True, True, True, False)
        self._depth_formats, self._intervals = CGrowableArray[int](_DEPTH_FORMATS), CGrowableArray[int](_INTERVALS)
        self._sample_types = CGrowableArray(range(D3DMULTISAMPLE_16_SAMPLES + 1))

    def SetRequirePostPixelShaderBlending(self, bRequire: bool) -> None:
        self._requires_blending = bRequire

    def SetResolutionMinMax(self, nMinWidth: int, nMinHeight: int, nMaxWidth: int, nMaxHeight: int) -> None:
        self._widths, self._heights = range(nMinWidth, nMaxWidth + 1), range(nMinHeight, nMaxHeight + 1)

    def SetMultisampleQualityMax(self, nMax: int) -> None:
        self._most_qualities = nMax + 1

    def SetPossibleVertexProcessingList(
        self, bSoftwareVP: bool, bHardwareVP: bool, bPureHardwareVP: bool, bMixedVP: bool
    ) -> None:
        self._processing = bSoftwareVP, bHardwareVP, bPureHardwareVP, bMixedVP

    def GetPossibleVertexProcessingList(self) -> tuple[bool, bool, bool, bool]:
        """Returns whether software, hardware, pure hardware and mixed processing may be used."""
        return self._processing

    def GetPossibleDepthStencilFormatList(self) -> CGrowableArray[int]:
        return self._depth_formats

    def GetPossibleMultisampleTypeList(self) -> CGrowableArray[int]:
        return self._sample_types

    def GetPossiblePresentIntervalList(self) -> CGrowableArray[int]:
        return self._intervals

    def HasEnumerated(self) -> bool:
        return self._has_enumerated

    def Enumerate(
        self,
        IsD3D9DeviceAcceptableFunc: Callable[[D3DCAPS9, int, int, bool, Any], object] | None = None,
        pUserContext: object = None,
    ) -> int:
        self._has_enumerated, d3d = True, DXUTGetD3D9Object()
        self._adapters.clear()
        for ordinal in range(d3d.GetAdapterCount()):
            identifier, modes = d3d.GetAdapterIdentifier(ordinal, 0), CGrowableArray(self._modes(ordinal))
            adapter = CD3D9EnumAdapterInfo(ordinal, identifier, identifier.Description.decode(errors="replace"), modes)
            self._adapters.append(adapter)
            for kind in D3DDEVTYPE_HAL, D3DDEVTYPE_REF:
                device = CD3D9EnumDeviceInfo(ordinal, kind, d3d.GetDeviceCaps(ordinal, kind))
                for formats in self._formats(ordinal, kind):
                    accepts = IsD3D9DeviceAcceptableFunc
                    if not accepts or accepts(device.Caps, *formats, pUserContext) not in (False, 0):
                        combo = CD3D9EnumDeviceSettingsCombo(ordinal, kind, *formats, adapter, device)
                        device.deviceSettingsComboList.append(self._filled(combo))
                if device.deviceSettingsComboList:
                    adapter.deviceInfoList.append(device)
        return S_OK

    def _modes(self, ordinal: int) -> Iterator[D3DDISPLAYMODE]:
        d3d = DXUTGetD3D9Object()
        for screen in _ADAPTER_FORMATS:
            for index in range(d3d.GetAdapterModeCount(ordinal, screen)):
                mode = d3d.EnumAdapterModes(ordinal, screen, index)
                if mode.Width in self._widths and mode.Height in self._heights:
                    yield mode

    def _formats(self, ordinal: int, kind: int) -> Iterator[tuple[int, int, bool]]:
        d3d, usage = DXUTGetD3D9Object(), D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING * self._requires_blending
        for screen, back, windowed in product(_ADAPTER_FORMATS, _BACK_BUFFER_FORMATS, (True, False)):
            fits = d3d.CheckDeviceType(ordinal, kind, screen, back, windowed)
            blends = d3d.CheckDeviceFormat(ordinal, kind, screen, usage, D3DRTYPE_TEXTURE, back)
            if SUCCEEDED(fits) and SUCCEEDED(blends):
                yield screen, back, windowed

    def _filled(self, combo: CD3D9EnumDeviceSettingsCombo) -> CD3D9EnumDeviceSettingsCombo:
        d3d, device, levels = DXUTGetD3D9Object(), (combo.AdapterOrdinal, combo.DeviceType), c_uint32()

        def can_sample(code: int, kind: int) -> bool:
            return SUCCEEDED(d3d.CheckDeviceMultiSampleType(*device, code, combo.Windowed, kind, levels))

        for depth in self._depth_formats:
            exists = d3d.CheckDeviceFormat(*device, combo.AdapterFormat, D3DUSAGE_DEPTHSTENCIL, D3DRTYPE_SURFACE, depth)
            fits = d3d.CheckDepthStencilMatch(*device, combo.AdapterFormat, combo.BackBufferFormat, depth)
            if SUCCEEDED(exists) and SUCCEEDED(fits):
                combo.depthStencilFormatList.append(depth)
        for kind in self._sample_types:
            if can_sample(combo.BackBufferFormat, kind):
                combo.multiSampleTypeList.append(kind)
                combo.multiSampleQualityList.append(min(levels.value, self._most_qualities))
        pairs = product(combo.depthStencilFormatList, combo.multiSampleTypeList)
        combo.DSMSConflictList.extend(CD3D9EnumDSMSConflict(*pair) for pair in pairs if not can_sample(*pair))
        offered = combo.pDeviceInfo.Caps.PresentationIntervals
        if combo.Windowed:
            offered &= D3DPRESENT_INTERVAL_IMMEDIATE | D3DPRESENT_INTERVAL_ONE
        combo.presentIntervalList.extend(each for each in self._intervals if each & offered == each)
        return combo

    def GetAdapterInfoList(self) -> CGrowableArray[CD3D9EnumAdapterInfo]:
        return self._adapters

    def GetAdapterInfo(self, AdapterOrdinal: int) -> "CD3D9EnumAdapterInfo | MaybeNone":
        return next((each for each in self._adapters if each.AdapterOrdinal == AdapterOrdinal), None)

    def GetDeviceInfo(self, AdapterOrdinal: int, DeviceType: int) -> "CD3D9EnumDeviceInfo | MaybeNone":
        devices = (device for adapter in self._adapters for device in adapter.deviceInfoList)
        return next((d for d in devices if (d.AdapterOrdinal, d.DeviceType) == (AdapterOrdinal, DeviceType)), None)

    def GetDeviceSettingsCombo(
        self, AdapterOrdinal: int | DXUTD3D9DeviceSettings, DeviceType: int = 0, AdapterFormat: int = 0,
        BackBufferFormat: int = 0, Windowed: int = True,
    ) -> "CD3D9EnumDeviceSettingsCombo | MaybeNone":  # fmt: skip
        """Takes the five values, or the settings that hold them."""
        if isinstance(given := AdapterOrdinal, DXUTD3D9DeviceSettings):
            formats = given.AdapterFormat, given.pp.BackBufferFormat
            return self.GetDeviceSettingsCombo(given.AdapterOrdinal, given.DeviceType, *formats, given.pp.Windowed)
        wanted, device = (AdapterFormat, BackBufferFormat, bool(Windowed)), self.GetDeviceInfo(given, DeviceType)
        combos = device.deviceSettingsComboList if device else []
        return next((c for c in combos if (c.AdapterFormat, c.BackBufferFormat, c.Windowed) == wanted), None)

    def make_valid(self, settings: DXUTD3D9DeviceSettings) -> None:
        """Changes the settings to the nearest that were listed."""
        pp = settings.pp
        combos = [
            c for each in self._adapters for device in each.deviceInfoList for c in device.deviceSettingsComboList
        ]
        if not combos:
            raise D3DError(DXUTERR_NOCOMPATIBLEDEVICES, "the IsDeviceAcceptable callback has refused every device")
        combo = max(combos, key=lambda c: (
            c.Windowed == bool(pp.Windowed), c.DeviceType == settings.DeviceType,
            c.AdapterFormat == settings.AdapterFormat, c.BackBufferFormat == pp.BackBufferFormat,
        ))  # fmt: skip
        settings.AdapterOrdinal, settings.DeviceType = combo.AdapterOrdinal, combo.DeviceType
        settings.AdapterFormat, pp.BackBufferFormat = combo.AdapterFormat, combo.BackBufferFormat
        pp.Windowed, pp.SwapEffect = combo.Windowed, pp.SwapEffect or D3DSWAPEFFECT_DISCARD

        kinds = zip((_SOFTWARE, _HARDWARE, _PURE, _MIXED), self._processing, strict=True)
        asked = settings.BehaviorFlags & (_SOFTWARE | _PURE | _MIXED)
        chosen = _first_of((asked, _HARDWARE, _PURE, _MIXED), [kind for kind, is_allowed in kinds if is_allowed])
        settings.BehaviorFlags += chosen - asked

        pp.AutoDepthStencilFormat = _first_of([pp.AutoDepthStencilFormat], combo.depthStencilFormatList)
        pp.EnableAutoDepthStencil = bool(pp.EnableAutoDepthStencil and pp.AutoDepthStencilFormat)
        qualities = dict(zip(combo.multiSampleTypeList, combo.multiSampleQualityList, strict=True))
        pp.MultiSampleType = min(qualities, key=lambda kind: abs(kind - pp.MultiSampleType), default=0)
        pp.MultiSampleQuality = min(pp.MultiSampleQuality, qualities.get(pp.MultiSampleType, 1) - 1)
        pp.PresentationInterval = _first_of([pp.PresentationInterval], combo.presentIntervalList)

        pp.FullScreen_RefreshRateInHz *= not combo.Windowed
        if not combo.Windowed:
            desktop = DXUTGetD3D9Object().GetAdapterDisplayMode(combo.AdapterOrdinal)
            width, height = pp.BackBufferWidth or desktop.Width, pp.BackBufferHeight or desktop.Height
            modes = combo.pAdapterInfo.displayModeList
            mode = min(modes, key=lambda each: abs(each.Width - width) + abs(each.Height - height), default=desktop)
            pp.BackBufferWidth, pp.BackBufferHeight = mode.Width, mode.Height


def DXUTGetD3D9Enumeration(bForceEnumerate: bool = False) -> CD3D9Enumeration:
    state.enumeration = state.enumeration or CD3D9Enumeration()
    if bForceEnumerate or not state.enumeration.HasEnumerated():
        state.enumeration.Enumerate(is_acceptable.function, is_acceptable.context)
    return state.enumeration
