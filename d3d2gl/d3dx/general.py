"""D3DX's questions about itself and about the driver."""

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.names import D3D_SDK_VERSION
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import expect

__all__ = ["D3DXCheckVersion", "D3DXDebugMute", "D3DXGetDriverLevel", "D3DX_SDK_VERSION", "D3DX_VERSION"]

D3DX_VERSION = 0x0902
D3DX_SDK_VERSION = 43

_DEBUG_BUILD = 0x80000000
_is_muted = False


@explained
def D3DXCheckVersion(D3DSDKVersion: int, D3DXSDKVersion: int) -> bool:
    runtime = arguments.dword(D3DSDKVersion, "D3DSDKVersion") & ~_DEBUG_BUILD
    return (runtime, arguments.dword(D3DXSDKVersion, "D3DXSDKVersion")) == (D3D_SDK_VERSION, D3DX_SDK_VERSION)


@explained
def D3DXDebugMute(Mute: int) -> bool:
    """Returns the previous setting. Like the retail library, this D3DX prints nothing either way."""
    global _is_muted
    previous, _is_muted = _is_muted, bool(arguments.dword(Mute, "Mute"))
    return previous


@explained
def D3DXGetDriverLevel(pDevice: IDirect3DDevice9) -> int:
    """Every device here has all that a Direct3D 9 driver has."""
    expect("IDirect3DDevice9", pDevice, "pDevice")
    return 900
