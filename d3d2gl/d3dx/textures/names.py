"""The constants and the structure of D3DX's texture functions."""

from typing import TYPE_CHECKING, Final

from d3d2gl.api import arguments
from d3d2gl.api.struct_base import Dword, Struct, c_layout

D3DX_DEFAULT: Final = 0xFFFFFFFF
D3DX_DEFAULT_NONPOW2: Final = 0xFFFFFFFE
D3DX_FROM_FILE: Final = 0xFFFFFFFD
D3DFMT_FROM_FILE: Final = 0xFFFFFFFD

D3DX_FILTER_NONE: Final = 1
D3DX_FILTER_POINT: Final = 2
D3DX_FILTER_LINEAR: Final = 3
D3DX_FILTER_TRIANGLE: Final = 4
D3DX_FILTER_BOX: Final = 5
D3DX_FILTER_MIRROR_U: Final = 0x10000
D3DX_FILTER_MIRROR_V: Final = 0x20000
D3DX_FILTER_MIRROR_W: Final = 0x40000
D3DX_FILTER_MIRROR: Final = 0x70000
D3DX_FILTER_DITHER: Final = 0x80000
D3DX_FILTER_DITHER_DIFFUSION: Final = 0x100000
D3DX_FILTER_SRGB_IN: Final = 0x200000
D3DX_FILTER_SRGB_OUT: Final = 0x400000
D3DX_FILTER_SRGB: Final = 0x600000

D3DX_SKIP_DDS_MIP_LEVELS_MASK: Final = 0x1F
D3DX_SKIP_DDS_MIP_LEVELS_SHIFT: Final = 26

D3DX_NORMALMAP_MIRROR_U: Final = 0x10000
D3DX_NORMALMAP_MIRROR_V: Final = 0x20000
D3DX_NORMALMAP_MIRROR: Final = 0x30000
D3DX_NORMALMAP_INVERTSIGN: Final = 0x80000
D3DX_NORMALMAP_COMPUTE_OCCLUSION: Final = 0x100000

D3DX_CHANNEL_RED: Final = 0x01
D3DX_CHANNEL_BLUE: Final = 0x02
D3DX_CHANNEL_GREEN: Final = 0x04
D3DX_CHANNEL_ALPHA: Final = 0x08
D3DX_CHANNEL_LUMINANCE: Final = 0x10

D3DXIFF_BMP: Final = 0
D3DXIFF_JPG: Final = 1
D3DXIFF_TGA: Final = 2
D3DXIFF_PNG: Final = 3
D3DXIFF_DDS: Final = 4
D3DXIFF_PPM: Final = 5
D3DXIFF_DIB: Final = 6
D3DXIFF_HDR: Final = 7
D3DXIFF_PFM: Final = 8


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
