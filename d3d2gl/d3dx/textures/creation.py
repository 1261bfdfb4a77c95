"""``D3DXCreate*Texture`` in all its forms."""

from typing import TYPE_CHECKING, Any

from d3d2gl.api.names import D3DRTYPE_CUBETEXTURE, D3DRTYPE_TEXTURE, D3DRTYPE_VOLUMETEXTURE
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.files import FileName
from d3d2gl.d3dx.interfaces import Interface
from d3d2gl.d3dx.textures.from_file import Request, texture_from_file
from d3d2gl.d3dx.textures.reading import Source
from d3d2gl.d3dx.textures.requirements import cube_sides, plan_empty, read_usage
from d3d2gl.d3dx.textures.transfer import create_texture


def _empty(device: Interface, kind: int, sides: list[Any], levels: int, usage: int, code: int, pool: int) -> Interface:
    plan = plan_empty(device, kind, sides, levels, usage, code, pool)
    return create_texture(device, kind, plan.size, plan.levels, read_usage(usage), plan.format.code, pool)


@explained
def D3DXCreateTexture(
    pDevice: Interface, Width: int, Height: int, MipLevels: int, Usage: int, Format: int, Pool: int
) -> Interface:
    return _empty(pDevice, D3DRTYPE_TEXTURE, [Width, Height, 1], MipLevels, Usage, Format, Pool)


@explained
def D3DXCreateTextureFromFile(pDevice: Interface, pSrcFile: FileName) -> Interface:
    return texture_from_file(pDevice, D3DRTYPE_TEXTURE, Source.from_path(pSrcFile))


@explained
def D3DXCreateTextureFromFileInMemory(pDevice: Interface, pSrcData: Any, SrcDataSize: int | None = None) -> Interface:
    return texture_from_file(pDevice, D3DRTYPE_TEXTURE, Source.from_memory(pSrcData, SrcDataSize))


@explained
def D3DXCreateTextureFromFileEx(
    pDevice: Interface, pSrcFile: FileName, Width: int, Height: int, MipLevels: int, Usage: int, Format: int, Pool: int,
    Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Any = None, pPalette: Any = None,
) -> Interface:  # fmt: skip
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Width, Height, 1), *options)
    return texture_from_file(pDevice, D3DRTYPE_TEXTURE, Source.from_path(pSrcFile), request)


@explained
def D3DXCreateTextureFromFileInMemoryEx(
    pDevice: Interface, pSrcData: Any, SrcDataSize: int, Width: int, Height: int, MipLevels: int, Usage: int,
    Format: int, Pool: int, Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Any = None, pPalette: Any = None,
) -> Interface:  # fmt: skip
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Width, Height, 1), *options)
    return texture_from_file(pDevice, D3DRTYPE_TEXTURE, Source.from_memory(pSrcData, SrcDataSize), request)


@explained
def D3DXCreateCubeTexture(
    pDevice: Interface, Size: int, MipLevels: int, Usage: int, Format: int, Pool: int
) -> Interface:
    return _empty(pDevice, D3DRTYPE_CUBETEXTURE, cube_sides(Size), MipLevels, Usage, Format, Pool)


@explained
def D3DXCreateCubeTextureFromFile(pDevice: Interface, pSrcFile: FileName) -> Interface:
    return texture_from_file(pDevice, D3DRTYPE_CUBETEXTURE, Source.from_path(pSrcFile))


@explained
def D3DXCreateCubeTextureFromFileInMemory(
    pDevice: Interface, pSrcData: Any, SrcDataSize: int | None = None
) -> Interface:
    return texture_from_file(pDevice, D3DRTYPE_CUBETEXTURE, Source.from_memory(pSrcData, SrcDataSize))


@explained
def D3DXCreateCubeTextureFromFileEx(
    pDevice: Interface, pSrcFile: FileName, Size: int, MipLevels: int, Usage: int, Format: int, Pool: int, Filter: int,
    MipFilter: int, ColorKey: int = 0, pSrcInfo: Any = None, pPalette: Any = None,
) -> Interface:  # fmt: skip
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Size, Size, 1), *options)
    return texture_from_file(pDevice, D3DRTYPE_CUBETEXTURE, Source.from_path(pSrcFile), request)


@explained
def D3DXCreateCubeTextureFromFileInMemoryEx(
    pDevice: Interface, pSrcData: Any, SrcDataSize: int, Size: int, MipLevels: int, Usage: int, Format: int, Pool: int,
    Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Any = None, pPalette: Any = None,
) -> Interface:  # fmt: skip
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Size, Size, 1), *options)
    return texture_from_file(pDevice, D3DRTYPE_CUBETEXTURE, Source.from_memory(pSrcData, SrcDataSize), request)


@explained
def D3DXCreateVolumeTexture(
    pDevice: Interface, Width: int, Height: int, Depth: int, MipLevels: int, Usage: int, Format: int, Pool: int
) -> Interface:
    return _empty(pDevice, D3DRTYPE_VOLUMETEXTURE, [Width, Height, Depth], MipLevels, Usage, Format, Pool)


@explained
def D3DXCreateVolumeTextureFromFile(pDevice: Interface, pSrcFile: FileName) -> Interface:
    return texture_from_file(pDevice, D3DRTYPE_VOLUMETEXTURE, Source.from_path(pSrcFile))


@explained
def D3DXCreateVolumeTextureFromFileInMemory(
    pDevice: Interface, pSrcData: Any, SrcDataSize: int | None = None
) -> Interface:
    return texture_from_file(pDevice, D3DRTYPE_VOLUMETEXTURE, Source.from_memory(pSrcData, SrcDataSize))


@explained
def D3DXCreateVolumeTextureFromFileEx(
    pDevice: Interface, pSrcFile: FileName, Width: int, Height: int, Depth: int, MipLevels: int, Usage: int,
    Format: int, Pool: int, Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Any = None, pPalette: Any = None,
) -> Interface:  # fmt: skip
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Width, Height, Depth), *options)
    return texture_from_file(pDevice, D3DRTYPE_VOLUMETEXTURE, Source.from_path(pSrcFile), request)


@explained
def D3DXCreateVolumeTextureFromFileInMemoryEx(
    pDevice: Interface, pSrcData: Any, SrcDataSize: int, Width: int, Height: int, Depth: int, MipLevels: int,
    Usage: int, Format: int, Pool: int, Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Any = None,
    pPalette: Any = None,
) -> Interface:  # fmt: skip
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Width, Height, Depth), *options)
    return texture_from_file(pDevice, D3DRTYPE_VOLUMETEXTURE, Source.from_memory(pSrcData, SrcDataSize), request)


D3DXCreateTextureFromFileA = D3DXCreateTextureFromFileW = D3DXCreateTextureFromFile
D3DXCreateTextureFromFileExA = D3DXCreateTextureFromFileExW = D3DXCreateTextureFromFileEx
D3DXCreateCubeTextureFromFileA = D3DXCreateCubeTextureFromFileW = D3DXCreateCubeTextureFromFile
D3DXCreateCubeTextureFromFileExA = D3DXCreateCubeTextureFromFileExW = D3DXCreateCubeTextureFromFileEx
D3DXCreateVolumeTextureFromFileA = D3DXCreateVolumeTextureFromFileW = D3DXCreateVolumeTextureFromFile
D3DXCreateVolumeTextureFromFileExA = D3DXCreateVolumeTextureFromFileExW = D3DXCreateVolumeTextureFromFileEx

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3DX")]
