"""``D3DXCreate*Texture`` in all its forms."""

from typing import TYPE_CHECKING, Any

from d3d2gl import IDirect3DCubeTexture9, IDirect3DDevice9, IDirect3DTexture9, IDirect3DVolumeTexture9
from d3d2gl.api.aliases import Data, FileName, Null, Struct
from d3d2gl.d3dx.calls import explained
from d3d2gl.d3dx.interfaces import Interface
from d3d2gl.d3dx.textures.from_file import RESOURCE_TYPES, Request, Texture, texture_from_file
from d3d2gl.d3dx.textures.reading import Source
from d3d2gl.d3dx.textures.requirements import cube_sides, plan_empty, read_usage
from d3d2gl.d3dx.textures.transfer import create_texture


def _empty(
    device: Interface, kind: type[Texture], sides: list[Any], levels: int, usage: int, code: int, pool: int
) -> Texture:
    plan = plan_empty(device, RESOURCE_TYPES[kind], sides, levels, usage, code, pool)
    made: Texture = create_texture(
        device, RESOURCE_TYPES[kind], plan.size, plan.levels, read_usage(usage), plan.format.code, pool
    )
    return made


@explained
def D3DXCreateTexture(
    pDevice: IDirect3DDevice9, Width: int, Height: int, MipLevels: int, Usage: int, Format: int, Pool: int
) -> IDirect3DTexture9:
    """Returns the texture."""
    return _empty(pDevice, IDirect3DTexture9, [Width, Height, 1], MipLevels, Usage, Format, Pool)


@explained
def D3DXCreateTextureFromFile(pDevice: IDirect3DDevice9, pSrcFile: FileName) -> IDirect3DTexture9:
    """Returns the texture."""
    return texture_from_file(pDevice, IDirect3DTexture9, Source.from_path(pSrcFile))


@explained
def D3DXCreateTextureFromFileInMemory(
    pDevice: IDirect3DDevice9, pSrcData: Data, SrcDataSize: int | None = None
) -> IDirect3DTexture9:
    """Returns the texture."""
    return texture_from_file(pDevice, IDirect3DTexture9, Source.from_memory(pSrcData, SrcDataSize))


@explained
def D3DXCreateTextureFromFileEx(
    pDevice: IDirect3DDevice9, pSrcFile: FileName, Width: int, Height: int, MipLevels: int, Usage: int, Format: int,
    Pool: int, Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
    pPalette: Struct | Null = None,
) -> IDirect3DTexture9:  # fmt: skip
    """Returns the texture. ``pSrcInfo`` and ``pPalette`` are filled in when they are given."""
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Width, Height, 1), *options)
    return texture_from_file(pDevice, IDirect3DTexture9, Source.from_path(pSrcFile), request)


@explained
def D3DXCreateTextureFromFileInMemoryEx(
    pDevice: IDirect3DDevice9, pSrcData: Data, SrcDataSize: int, Width: int, Height: int, MipLevels: int, Usage: int,
    Format: int, Pool: int, Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
    pPalette: Struct | Null = None,
) -> IDirect3DTexture9:  # fmt: skip
    """Returns the texture. ``pSrcInfo`` and ``pPalette`` are filled in when they are given."""
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Width, Height, 1), *options)
    return texture_from_file(pDevice, IDirect3DTexture9, Source.from_memory(pSrcData, SrcDataSize), request)


@explained
def D3DXCreateCubeTexture(
    pDevice: IDirect3DDevice9, Size: int, MipLevels: int, Usage: int, Format: int, Pool: int
) -> IDirect3DCubeTexture9:
    """Returns the texture."""
    return _empty(pDevice, IDirect3DCubeTexture9, cube_sides(Size), MipLevels, Usage, Format, Pool)


@explained
def D3DXCreateCubeTextureFromFile(pDevice: IDirect3DDevice9, pSrcFile: FileName) -> IDirect3DCubeTexture9:
    """Returns the texture."""
    return texture_from_file(pDevice, IDirect3DCubeTexture9, Source.from_path(pSrcFile))


@explained
def D3DXCreateCubeTextureFromFileInMemory(
    pDevice: IDirect3DDevice9, pSrcData: Data, SrcDataSize: int | None = None
) -> IDirect3DCubeTexture9:
    """Returns the texture."""
    return texture_from_file(pDevice, IDirect3DCubeTexture9, Source.from_memory(pSrcData, SrcDataSize))


@explained
def D3DXCreateCubeTextureFromFileEx(
    pDevice: IDirect3DDevice9, pSrcFile: FileName, Size: int, MipLevels: int, Usage: int, Format: int, Pool: int,
    Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None, pPalette: Struct | Null = None,
) -> IDirect3DCubeTexture9:  # fmt: skip
    """Returns the texture. ``pSrcInfo`` and ``pPalette`` are filled in when they are given."""
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Size, Size, 1), *options)
    return texture_from_file(pDevice, IDirect3DCubeTexture9, Source.from_path(pSrcFile), request)


@explained
def D3DXCreateCubeTextureFromFileInMemoryEx(
    pDevice: IDirect3DDevice9, pSrcData: Data, SrcDataSize: int, Size: int, MipLevels: int, Usage: int, Format: int,
    Pool: int, Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
    pPalette: Struct | Null = None,
) -> IDirect3DCubeTexture9:  # fmt: skip
    """Returns the texture. ``pSrcInfo`` and ``pPalette`` are filled in when they are given."""
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Size, Size, 1), *options)
    return texture_from_file(pDevice, IDirect3DCubeTexture9, Source.from_memory(pSrcData, SrcDataSize), request)


@explained
def D3DXCreateVolumeTexture(
    pDevice: IDirect3DDevice9, Width: int, Height: int, Depth: int, MipLevels: int, Usage: int, Format: int, Pool: int
) -> IDirect3DVolumeTexture9:
    """Returns the texture."""
    return _empty(pDevice, IDirect3DVolumeTexture9, [Width, Height, Depth], MipLevels, Usage, Format, Pool)


@explained
def D3DXCreateVolumeTextureFromFile(pDevice: IDirect3DDevice9, pSrcFile: FileName) -> IDirect3DVolumeTexture9:
    """Returns the texture."""
    return texture_from_file(pDevice, IDirect3DVolumeTexture9, Source.from_path(pSrcFile))


@explained
def D3DXCreateVolumeTextureFromFileInMemory(
    pDevice: IDirect3DDevice9, pSrcData: Data, SrcDataSize: int | None = None
) -> IDirect3DVolumeTexture9:
    """Returns the texture."""
    return texture_from_file(pDevice, IDirect3DVolumeTexture9, Source.from_memory(pSrcData, SrcDataSize))


@explained
def D3DXCreateVolumeTextureFromFileEx(
    pDevice: IDirect3DDevice9, pSrcFile: FileName, Width: int, Height: int, Depth: int, MipLevels: int, Usage: int,
    Format: int, Pool: int, Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
    pPalette: Struct | Null = None,
) -> IDirect3DVolumeTexture9:  # fmt: skip
    """Returns the texture. ``pSrcInfo`` and ``pPalette`` are filled in when they are given."""
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Width, Height, Depth), *options)
    return texture_from_file(pDevice, IDirect3DVolumeTexture9, Source.from_path(pSrcFile), request)


@explained
def D3DXCreateVolumeTextureFromFileInMemoryEx(
    pDevice: IDirect3DDevice9, pSrcData: Data, SrcDataSize: int, Width: int, Height: int, Depth: int, MipLevels: int,
    Usage: int, Format: int, Pool: int, Filter: int, MipFilter: int, ColorKey: int = 0, pSrcInfo: Data | Null = None,
    pPalette: Struct | Null = None,
) -> IDirect3DVolumeTexture9:  # fmt: skip
    """Returns the texture. ``pSrcInfo`` and ``pPalette`` are filled in when they are given."""
    options = MipLevels, Usage, Format, Pool, Filter, MipFilter, ColorKey, pSrcInfo, pPalette
    request = Request((Width, Height, Depth), *options)
    return texture_from_file(pDevice, IDirect3DVolumeTexture9, Source.from_memory(pSrcData, SrcDataSize), request)


D3DXCreateTextureFromFileA = D3DXCreateTextureFromFileW = D3DXCreateTextureFromFile
D3DXCreateTextureFromFileExA = D3DXCreateTextureFromFileExW = D3DXCreateTextureFromFileEx
D3DXCreateCubeTextureFromFileA = D3DXCreateCubeTextureFromFileW = D3DXCreateCubeTextureFromFile
D3DXCreateCubeTextureFromFileExA = D3DXCreateCubeTextureFromFileExW = D3DXCreateCubeTextureFromFileEx
D3DXCreateVolumeTextureFromFileA = D3DXCreateVolumeTextureFromFileW = D3DXCreateVolumeTextureFromFile
D3DXCreateVolumeTextureFromFileExA = D3DXCreateVolumeTextureFromFileExW = D3DXCreateVolumeTextureFromFileEx

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name in dir() if name.startswith("D3DX")]
