"""Makes a texture of any type from an image file: the work behind every ``D3DXCreate*TextureFromFile*``."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar

from d3d2gl import IDirect3DBaseTexture9, IDirect3DCubeTexture9, IDirect3DTexture9, IDirect3DVolumeTexture9
from d3d2gl.api import arguments
from d3d2gl.api.bounds import Box, Size
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.interfaces import Interface, expect
from d3d2gl.d3dx.results import D3DXERR_INVALIDDATA
from d3d2gl.d3dx.textures.conversion import convert, smaller_levels
from d3d2gl.d3dx.textures.filters import read_filter
from d3d2gl.d3dx.textures.names import *
from d3d2gl.d3dx.textures.picture import Picture
from d3d2gl.d3dx.textures.reading import Source, fill_info
from d3d2gl.d3dx.textures.requirements import Plan, plan_texture, power_of_two, read_usage, usual_format
from d3d2gl.d3dx.textures.transfer import Levels, create_texture
from d3d2gl.formats import Kind
from d3d2gl.formats.arrays import Bytes

Texture = TypeVar("Texture", bound=IDirect3DBaseTexture9)
RESOURCE_TYPES: dict[type, int] = {
    IDirect3DTexture9: D3DRTYPE_TEXTURE,
    IDirect3DCubeTexture9: D3DRTYPE_CUBETEXTURE,
    IDirect3DVolumeTexture9: D3DRTYPE_VOLUMETEXTURE,
}

_SKIP_BITS = D3DX_SKIP_DDS_MIP_LEVELS_MASK << D3DX_SKIP_DDS_MIP_LEVELS_SHIFT


class Request(NamedTuple):
    """The arguments of an ``Ex`` function, as the application gave them. The defaults are the short form's."""

    sides: tuple[Any, Any, Any] = (D3DX_DEFAULT,) * 3
    levels: Any = D3DX_DEFAULT
    usage: Any = 0
    format: Any = D3DFMT_UNKNOWN
    pool: Any = D3DPOOL_MANAGED
    filter: Any = D3DX_DEFAULT
    mip_filter: Any = D3DX_DEFAULT
    colour_key: Any = 0
    info: Any = None
    palette: Any = None


def _side(asked: int, in_file: int) -> int:
    if asked in (0, D3DX_DEFAULT):
        return power_of_two(in_file)
    return in_file if asked in (D3DX_DEFAULT_NONPOW2, D3DX_FROM_FILE) else asked


def _format_for(in_file: int, keeps_palette: bool) -> int:
    """Drivers had neither 24-bit nor paletted textures, so applications count on 32 bits when they lock one."""
    if in_file in (D3DFMT_P8, D3DFMT_A8P8) and not keeps_palette:
        return D3DFMT_A8R8G8B8
    return D3DFMT_X8R8G8B8 if in_file == D3DFMT_R8G8B8 else in_file


def _plan(device: Interface, kind: int, name: str, levels: list[Picture], request: Request, colour_key: int) -> Plan:
    top = levels[0]
    sides = list(map(arguments.dword, request.sides, ("Width", "Height", "Depth")))
    count, code = arguments.dword(request.levels, "MipLevels"), arguments.dword(request.format, "Format")
    is_free = code in (D3DFMT_UNKNOWN, D3DX_DEFAULT)
    pool = arguments.dword(request.pool, "Pool")
    wanted = top.format.code if code == D3DFMT_FROM_FILE else usual_format(code, pool)
    if is_free:
        wanted = _format_for(top.format.code, keeps_palette=request.palette is not None and not colour_key)
    plan = plan_texture(
        device,
        kind,
        Size(*map(_side, sides, top.size)),
        len(levels) if count == D3DX_FROM_FILE else count,
        read_usage(request.usage),
        wanted,
        pool,
        needs_alpha=is_free and bool(colour_key),
    )
    promises = zip(
        ("width", "height", "depth", "number of levels", "format"),
        (*sides, count, code),
        (*top.size, len(levels), top.format.name),
        (*plan.size, plan.levels or len(levels), plan.format.name),
        strict=True,
    )
    for what, asked, in_file, possible in promises:
        if asked == D3DX_FROM_FILE and in_file != possible:
            raise failure(
                D3DERR_NOTAVAILABLE, f"{name}: its {what} is {in_file}, and the nearest possible is {possible}"
            )
    return plan


def _palette(top: Picture, plan: Plan, colour_key: int) -> Bytes | None:
    if plan.format.kind is not Kind.PALETTED or top.palette is not None and not colour_key:
        return top.palette
    from d3d2gl.d3dx.textures.pillow_files import palette_for

    return palette_for(top, colour_key)


def _palette_memory(pPalette: Any) -> memoryview | None:
    memory = None if pPalette is None else arguments.writable(pPalette, "pPalette")
    if memory is not None and len(memory) < 1024:
        raise invalid_call(f"pPalette holds {len(memory) // 4} entries; a palette has 256")
    return memory


def texture_from_file(
    pDevice: Interface, interface: type[Texture], source: Source, request: Request | None = None
) -> Texture:
    kind = RESOURCE_TYPES[interface]
    device, request = expect("IDirect3DDevice9", pDevice, "pDevice"), request or Request()
    if kind == D3DRTYPE_CUBETEXTURE and source.file.resource_type != kind:
        raise failure(D3DXERR_INVALIDDATA, f"{source.name}: this is not a cube map; that takes a DDS file of six faces")
    mip_bits, skip = arguments.dword(request.mip_filter, "MipFilter"), 0
    if mip_bits != D3DX_DEFAULT:
        skip = min((mip_bits & _SKIP_BITS) >> D3DX_SKIP_DDS_MIP_LEVELS_SHIFT, source.file.level_count - 1)
        mip_bits &= ~_SKIP_BITS
    flags, mip_flags = read_filter(request.filter, "Filter"), read_filter(mip_bits, "MipFilter", D3DX_FILTER_BOX)
    colour_key, palette_memory = arguments.dword(request.colour_key, "ColorKey"), _palette_memory(request.palette)
    faces = [levels[skip:] for levels in source.faces()]
    if kind != D3DRTYPE_VOLUMETEXTURE:
        faces = [[level.crop(Box.whole(level.size._replace(depth=1))) for level in levels] for levels in faces]
    plan = _plan(device, kind, source.name, faces[0], request, colour_key)
    palette = _palette(faces[0][0], plan, colour_key)

    info = source.file.info()
    (info.Width, info.Height, info.Depth), info.MipLevels = source.file.size.at_level(skip), len(faces[0])
    fill_info(request.info, info)
    if palette_memory is not None:
        palette_memory[:1024] = b"\xff" * 1024 if palette is None else palette.tobytes()

    def pictures(in_file: list[Picture], count: int) -> Iterator[Picture]:
        for level, picture in enumerate(in_file[:count]):
            last = convert(picture, plan.format, plan.size.at_level(level), flags, colour_key, palette)
            yield last
        yield from smaller_levels(last, count - len(in_file), mip_flags)

    usage, pool = read_usage(request.usage), arguments.dword(request.pool, "Pool")
    texture: Texture = create_texture(device, kind, plan.size, plan.levels, usage, plan.format.code, pool)
    try:
        target = Levels(texture)
        for face in target.faces:
            target.write(face, pictures(faces[face], target.count))
    except BaseException:
        texture.Release()
        raise
    return texture
