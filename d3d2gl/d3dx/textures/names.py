"""The constants and the structure of D3DX's texture functions."""

from typing import TYPE_CHECKING

from d3d2gl.api import arguments
from d3d2gl.api.struct_base import Dword, Struct, c_layout

D3DX_DEFAULT = 0xFFFFFFFF
D3DX_DEFAULT_NONPOW2 = 0xFFFFFFFE
D3DX_FROM_FILE = 0xFFFFFFFD
D3DFMT_FROM_FILE = 0xFFFFFFFD

D3DX_FILTER_NONE = 1
D3DX_FILTER_POINT = 2
D3DX_FILTER_LINEAR = 3
D3DX_FILTER_TRIANGLE = 4
D3DX_FILTER_BOX = 5
D3DX_FILTER_MIRROR_U = 0x10000
D3DX_FILTER_MIRROR_V = 0x20000
D3DX_FILTER_MIRROR_W = 0x40000
D3DX_FILTER_MIRROR = 0x70000
D3DX_FILTER_DITHER = 0x80000
D3DX_FILTER_DITHER_DIFFUSION = 0x100000
D3DX_FILTER_SRGB_IN = 0x200000
D3DX_FILTER_SRGB_OUT = 0x400000
D3DX_FILTER_SRGB = 0x600000

D3DX_SKIP_DDS_MIP_LEVELS_MASK = 0x1F
D3DX_SKIP_DDS_MIP_LEVELS_SHIFT = 26

D3DX_NORMALMAP_MIRROR_U = 0x10000
D3DX_NORMALMAP_MIRROR_V = 0x20000
D3DX_NORMALMAP_MIRROR = 0x30000
D3DX_NORMALMAP_INVERTSIGN = 0x80000
D3DX_NORMALMAP_COMPUTE_OCCLUSION = 0x100000

D3DX_CHANNEL_RED = 0x01
D3DX_CHANNEL_BLUE = 0x02
D3DX_CHANNEL_GREEN = 0x04
D3DX_CHANNEL_ALPHA = 0x08
D3DX_CHANNEL_LUMINANCE = 0x10

D3DXIFF_BMP = 0
D3DXIFF_JPG = 1
D3DXIFF_TGA = 2
D3DXIFF_PNG = 3
D3DXIFF_DDS = 4
D3DXIFF_PPM = 5
D3DXIFF_DIB = 6
D3DXIFF_HDR = 7
D3DXIFF_PFM = 8


def D3DX_SKIP_DDS_MIP_LEVELS(levels: int, filter: int) -> int:
    """A ``MipFilter`` that also leaves out the largest ``levels`` levels of a DDS file."""
    levels, filter = arguments.dword(levels, "levels"), arguments.dword(filter, "filter")
    skip = (levels & D3DX_SKIP_DDS_MIP_LEVELS_MASK) << D3DX_SKIP_DDS_MIP_LEVELS_SHIFT
    return skip | (D3DX_FILTER_BOX if filter == D3DX_DEFAULT else filter)


@c_layout
class D3DXIMAGE_INFO(Struct):
    Width: Dword
    Height: Dword
    Depth: Dword
    MipLevels: Dword
    Format: Dword
    ResourceType: Dword
    ImageFileFormat: Dword


if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3D")]
