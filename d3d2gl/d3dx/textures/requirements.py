"""Finds the nearest size, number of levels and format that a device can give a texture."""

import functools
import weakref
from typing import Any, NamedTuple

from d3d2gl import IDirect3DDevice9
from d3d2gl.api import arguments
from d3d2gl.api.bounds import Size
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.d3dx.interfaces import Interface, expect, released
from d3d2gl.d3dx.textures.names import *
from d3d2gl.formats import FORMATS, Kind, PixelFormat

__all__ = ["D3DXCheckCubeTextureRequirements", "D3DXCheckTextureRequirements", "D3DXCheckVolumeTextureRequirements"]

_DEFAULT_SIDE = 256
_POWER_OF_TWO_CAPS = {
    D3DRTYPE_TEXTURE: D3DPTEXTURECAPS_POW2,
    D3DRTYPE_CUBETEXTURE: D3DPTEXTURECAPS_CUBEMAP_POW2,
    D3DRTYPE_VOLUMETEXTURE: D3DPTEXTURECAPS_VOLUMEMAP_POW2,
}
_COLOUR_KINDS = (Kind.UNORM, Kind.LUMINANCE, Kind.SIGNED, Kind.FLOAT)


class Plan(NamedTuple):
    """What to create."""

    size: Size
    levels: int
    format: PixelFormat


def power_of_two(side: int) -> int:
    """The smallest that is not below ``side``."""
    return 1 << (side - 1).bit_length()


def _bits(format: PixelFormat) -> dict[str, int]:
    """The precision of each of the sampler's components, or of depth and stencil."""
    if format.kind not in (*_COLOUR_KINDS, Kind.DEPTH):
        return dict.fromkeys("RGBA" if format.has_alpha else "RGB", 8)
    components = {"U": "R", "V": "G", "W": "B", "Q": "A", "L": "RGB" if format.kind is Kind.LUMINANCE else "B"}
    return {component: bits for letter, _, bits in format.channels for component in components.get(letter, letter)}


def _unlikeness(candidate: PixelFormat, wanted: PixelFormat, wanted_bits: dict[str, int]) -> tuple[int, ...]:
    """D3DX's documented preferences, the strongest first."""
    bits = _bits(candidate)
    kind = wanted.kind if wanted.kind in (*_COLOUR_KINDS, Kind.DEPTH) else Kind.UNORM
    return (
        len(wanted_bits.keys() - bits.keys()) + (candidate.kind is Kind.LUMINANCE and kind is not Kind.LUMINANCE),
        0 if candidate.kind is kind else 1 if candidate.kind is Kind.UNORM else 2,
        sum(max(needed - bits.get(component, 0) - 1, 0) for component, needed in wanted_bits.items()),
        candidate.block_bytes == 3,
        candidate.block_bytes,
        len(bits.keys() - wanted_bits.keys()),
        sum(abs(needed - bits.get(component, 0)) for component, needed in wanted_bits.items()),
        candidate.code,
    )


class _Abilities:
    """What one device has answered so far. Asking takes far longer than creating a texture."""

    def __init__(self, device: Interface) -> None:
        caps = device.GetDeviceCaps()
        self.texture_caps: int = caps.TextureCaps
        self.flat_limits, self.volume_limits = (
            (caps.MaxTextureWidth, caps.MaxTextureHeight, 1),
            (caps.MaxVolumeExtent,) * 3,
        )
        self.formats: dict[tuple[int, int, int, bool], PixelFormat] = {}


_known_devices: weakref.WeakKeyDictionary[Interface, _Abilities] = weakref.WeakKeyDictionary()


def _abilities(device: Interface) -> _Abilities:
    try:
        return _known_devices.get(device) or _known_devices.setdefault(device, _Abilities(device))
    except TypeError:  # An application's wrapper may allow no weak reference.
        return _Abilities(device)


@functools.cache
def _candidates(code: int, is_depth: bool, needs_alpha: bool) -> list[PixelFormat]:
    """The formats that could stand for this one, the best first."""
    wanted = FORMATS[code]
    wanted_bits, kinds = _bits(wanted), (Kind.DEPTH,) if is_depth or wanted.kind is Kind.DEPTH else _COLOUR_KINDS
    if needs_alpha:
        wanted_bits.setdefault("A", 1)
    others = (format for format in FORMATS.values() if format.kind in kinds)
    itself = [wanted] if wanted.has_alpha or not needs_alpha else []
    return itself + sorted(others, key=lambda format: _unlikeness(format, wanted, wanted_bits))


def closest_format(
    device: Interface, wanted: PixelFormat, usage: int, kind: int, needs_alpha: bool = False
) -> PixelFormat:
    """``wanted`` if the device has it for this usage and resource type, or else the most like it."""
    known, question = _abilities(device).formats, (wanted.code, usage, kind, needs_alpha)
    if question in known:
        return known[question]
    made = device.GetCreationParameters()
    adapter = made.AdapterOrdinal, made.DeviceType, device.GetDisplayMode(0).Format
    with released(device.GetDirect3D()) as d3d:
        for format in _candidates(wanted.code, bool(usage & D3DUSAGE_DEPTHSTENCIL), needs_alpha):
            if SUCCEEDED(d3d.CheckDeviceFormat(*adapter, usage, kind, format.code)):
                return known.setdefault(question, format)
    raise failure(D3DERR_NOTAVAILABLE, f"the device has no format like {wanted.name} for usage {usage:#x}")


def _fit(size: Size, format: PixelFormat, abilities: _Abilities, kind: int) -> Size:
    limits = abilities.volume_limits if kind == D3DRTYPE_VOLUMETEXTURE else abilities.flat_limits
    width, height, depth = map(power_of_two, size) if abilities.texture_caps & _POWER_OF_TWO_CAPS[kind] else size
    return Size(*map(min, (width + -width % format.block_width, height + -height % format.block_height, depth), limits))


def usual_format(code: int, pool: int) -> int:
    """No Windows driver has 24-bit textures, so applications that ask D3DX for one count on 32 bits in a lock."""
    return D3DFMT_X8R8G8B8 if code == D3DFMT_R8G8B8 and pool != D3DPOOL_SCRATCH else code


def plan_texture(
    device: Interface, kind: int, size: Size, levels: int, usage: int, code: int, pool: int, needs_alpha: bool = False
) -> Plan:
    """``levels`` is 0 or ``D3DX_DEFAULT`` for a whole chain."""
    if pool not in (D3DPOOL_DEFAULT, D3DPOOL_MANAGED, D3DPOOL_SYSTEMMEM, D3DPOOL_SCRATCH):
        raise invalid_call(f"Pool is {pool}, which is not a D3DPOOL")
    if usage & (D3DUSAGE_WRITEONLY | D3DUSAGE_DONOTCLIP | D3DUSAGE_POINTS | D3DUSAGE_RTPATCHES | D3DUSAGE_NPATCHES):
        raise invalid_call(f"Usage is {usage:#x}, which has a flag that is only for vertex and index buffers")
    wanted = FORMATS.get(code, FORMATS[D3DFMT_A8R8G8B8])
    if pool == D3DPOOL_SCRATCH:
        format = _candidates(wanted.code, bool(usage & D3DUSAGE_DEPTHSTENCIL), needs_alpha)[0]
    else:
        format = closest_format(device, wanted, usage, kind, needs_alpha)
    size = _fit(size, format, _abilities(device), kind)
    if usage & D3DUSAGE_AUTOGENMIPMAP:
        return Plan(size, int(levels == 1), format)
    return Plan(size, min(levels or D3DX_DEFAULT, size.full_level_count), format)


def _given(value: Any, name: str) -> int:
    if type(value) is not int:  # In C these are pointers, but a plain 0 is the number.
        value = arguments.dereference(value)
    return D3DX_DEFAULT if value is None else arguments.dword(value, name)


def plan_empty(pDevice: Interface, kind: int, sides: list[Any], levels: Any, usage: Any, code: Any, pool: Any) -> Plan:
    """The plan for a texture that has no file to take its size from."""
    width, height, depth = map(_given, sides, ("Width", "Height", "Depth"))
    width, height = (
        next((side for side in choices if side < D3DX_FROM_FILE), _DEFAULT_SIDE)
        for choices in ((width, height), (height, width))
    )
    size = Size(width or 1, height or 1, depth if 0 < depth < D3DX_FROM_FILE else 1)
    pool = arguments.dword(pool, "Pool")
    options = _given(levels, "MipLevels"), read_usage(usage), usual_format(_given(code, "Format"), pool), pool
    return plan_texture(expect("IDirect3DDevice9", pDevice, "pDevice"), kind, size, *options)


def cube_sides(Size: Any) -> list[Any]:
    """Unlike a flat texture's, a side of 0 means the default."""
    side = _given(Size, "Size") or None
    return [side, side, 1]


def read_usage(Usage: Any) -> int:
    usage = arguments.dword(Usage, "Usage")
    return 0 if usage == D3DX_DEFAULT else usage


def D3DXCheckTextureRequirements(
    pDevice: IDirect3DDevice9, Width: int | None, Height: int | None, MipLevels: int | None, Usage: int,
    Format: int | None, Pool: int,
) -> tuple[int, int, int, int]:  # fmt: skip
    """Returns the corrected width, height, number of levels and format."""
    size, levels, format = plan_empty(pDevice, D3DRTYPE_TEXTURE, [Width, Height, 1], MipLevels, Usage, Format, Pool)
    return size.width, size.height, levels, format.code


def D3DXCheckCubeTextureRequirements(
    pDevice: IDirect3DDevice9, Size: int | None, MipLevels: int | None, Usage: int, Format: int | None, Pool: int
) -> tuple[int, int, int]:
    """Returns the corrected size, number of levels and format."""
    sides = cube_sides(Size)
    size, levels, format = plan_empty(pDevice, D3DRTYPE_CUBETEXTURE, sides, MipLevels, Usage, Format, Pool)
    return size.width, levels, format.code


def D3DXCheckVolumeTextureRequirements(
    pDevice: IDirect3DDevice9, Width: int | None, Height: int | None, Depth: int | None, MipLevels: int | None,
    Usage: int, Format: int | None, Pool: int,
) -> tuple[int, int, int, int, int]:  # fmt: skip
    """Returns the corrected width, height, depth, number of levels and format."""
    plan = plan_empty(pDevice, D3DRTYPE_VOLUMETEXTURE, [Width, Height, Depth], MipLevels, Usage, Format, Pool)
    return *plan.size, plan.levels, plan.format.code
