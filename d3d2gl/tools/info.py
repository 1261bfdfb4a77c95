"""Describes the driver and the caps in Direct3D's words."""

import ctypes
import textwrap
from collections.abc import Iterator
from typing import Any

import d3d2gl
from d3d2gl.api import names

_NAME_COLUMN = 36
#: The prefix of the constants that a field's bits stand for.
_FLAG_PREFIXES = {
    "Caps": "D3DCAPS_", "Caps2": "D3DCAPS2_", "Caps3": "D3DCAPS3_", "PresentationIntervals": "D3DPRESENT_INTERVAL_",
    "CursorCaps": "D3DCURSORCAPS_", "DevCaps": "D3DDEVCAPS_", "DevCaps2": "D3DDEVCAPS2_",
    "PrimitiveMiscCaps": "D3DPMISCCAPS_", "RasterCaps": "D3DPRASTERCAPS_", "ShadeCaps": "D3DPSHADECAPS_",
    "TextureCaps": "D3DPTEXTURECAPS_", "LineCaps": "D3DLINECAPS_", "StencilCaps": "D3DSTENCILCAPS_",
    "TextureOpCaps": "D3DTEXOPCAPS_", "VertexProcessingCaps": "D3DVTXPCAPS_", "DeclTypes": "D3DDTCAPS_",
    "VS20Caps.Caps": "D3DVS20CAPS_", "PS20Caps.Caps": "D3DPS20CAPS_",
    **dict.fromkeys(["ZCmpCaps", "AlphaCmpCaps"], "D3DPCMPCAPS_"),
    **dict.fromkeys(["SrcBlendCaps", "DestBlendCaps"], "D3DPBLENDCAPS_"),
    **dict.fromkeys(["TextureAddressCaps", "VolumeTextureAddressCaps"], "D3DPTADDRESSCAPS_"),
    **{
        f"{kind}FilterCaps": "D3DPTFILTERCAPS_"
        for kind in ("Texture", "CubeTexture", "VolumeTexture", "VertexTexture", "StretchRect")
    },
}  # fmt: skip


def _fields(struct: ctypes.Structure, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, *_ in struct._fields_:
        value = getattr(struct, name)
        yield from _fields(value, f"{name}.") if isinstance(value, ctypes.Structure) else [(prefix + name, value)]


def _flag_names(bits: int, prefix: str) -> str:
    flags = {name.removeprefix(prefix): flag for name, flag in vars(names).items() if name.startswith(prefix)}
    return " ".join(name for name, flag in flags.items() if flag and bits & flag == flag)


def _describe(field: str, value: Any) -> str:
    if field in _FLAG_PREFIXES:
        return f"0x{value:08X} {_flag_names(value, _FLAG_PREFIXES[field])}"
    if field.endswith("ShaderVersion"):
        return f"{value >> 8 & 0xFF}.{value & 0xFF}"
    if field.endswith("Caps"):
        return f"0x{value:08X}"
    return f"{value:g}" if isinstance(value, float) else str(value)


def describe_driver() -> str:
    d3d = d3d2gl.Direct3DCreate9(names.D3D_SDK_VERSION)
    adapter = d3d.GetAdapterIdentifier(names.D3DADAPTER_DEFAULT, 0)
    mode = d3d.GetAdapterDisplayMode(names.D3DADAPTER_DEFAULT)
    caps = d3d.GetDeviceCaps(names.D3DADAPTER_DEFAULT, names.D3DDEVTYPE_HAL)
    rows = {
        "Renderer": adapter.Description.decode(errors="replace"),
        "OpenGL": adapter.Driver.decode(errors="replace"),
        "Display mode": f"{mode.Width}x{mode.Height} at {mode.RefreshRate} Hz",
    } | {field: _describe(field, value) for field, value in _fields(caps)}
    return "\n".join(
        textwrap.fill(text, 120, initial_indent=name.ljust(_NAME_COLUMN), subsequent_indent=" " * _NAME_COLUMN)
        for name, text in rows.items()
    )
