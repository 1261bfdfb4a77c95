"""Checks what the application asks of a new texture or surface, and makes its storage."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from d3d2gl.api import arguments
from d3d2gl.api.bounds import Size
from d3d2gl.api.errors import failure, invalid_call
from d3d2gl.api.names import *
from d3d2gl.backend.texture_formats import DEPTH
from d3d2gl.backend.textures import Texture
from d3d2gl.formats import FORMATS
from d3d2gl.frontend import format_support
from d3d2gl.frontend.format_support import TARGET_USAGES
from d3d2gl.frontend.subresource import Subresource
from d3d2gl.observer import tolerate
from d3d2gl.translate.keys import CUBE, FLAT, VOLUME

if TYPE_CHECKING:
    from d3d2gl.frontend.device.base import DeviceBase

MAX_IMAGE_BYTES = 2 << 30
_DIMENSIONS = {D3DRTYPE_CUBETEXTURE: CUBE, D3DRTYPE_VOLUMETEXTURE: VOLUME}


def usage_and_pool(Usage: Any, Pool: Any) -> tuple[int, int]:
    usage, pool = arguments.dword(Usage, "Usage"), arguments.dword(Pool, "Pool")
    if pool > D3DPOOL_SCRATCH:
        raise invalid_call(f"Pool is {pool}; it must be a D3DPOOL, such as D3DPOOL_MANAGED")
    if usage & D3DUSAGE_DYNAMIC and pool == D3DPOOL_MANAGED:
        raise invalid_call("D3DUSAGE_DYNAMIC does not go with D3DPOOL_MANAGED; use D3DPOOL_DEFAULT")
    if usage & TARGET_USAGES and (pool != D3DPOOL_DEFAULT or usage & D3DUSAGE_DYNAMIC):
        raise invalid_call("a render target or depth surface must be in D3DPOOL_DEFAULT, and not D3DUSAGE_DYNAMIC")
    return usage, pool


def _size(sides: dict[str, Any], limit: int) -> tuple[int, int, int]:
    values = [arguments.unsigned(value, name) for name, value in sides.items()]
    for name, value in zip(sides, values, strict=True):
        if not 0 < value <= limit:
            raise invalid_call(f"{name} is {value}; it must be from 1 to {limit}")
    return values[0], values[len(values) > 1], values[2] if len(values) > 2 else 1


def _usage_in_effect(usage: int, code: int, resource_type: int, pool: int) -> int:
    """Creating is more lenient than ``CheckDeviceFormat``, in DXVK and Wine alike."""
    if usage & format_support.QUESTIONS:
        asked = usage & format_support.QUESTIONS
        tolerate("usage", f"Usage has {asked:#x}, which is for CheckDeviceFormat or is not offered, so it is ignored")
    is_plain = resource_type == D3DRTYPE_SURFACE
    if code in DEPTH and not usage & TARGET_USAGES and (is_plain or pool == D3DPOOL_DEFAULT):
        if not (is_plain and code in format_support.LOCKABLE_DEPTH_FORMATS):
            tolerate("usage", f"{D3DFORMAT.name_of(code)} without D3DUSAGE_DEPTHSTENCIL cannot be drawn to")
        usage |= D3DUSAGE_DEPTHSTENCIL
    return usage & ~format_support.QUESTIONS


def new_storage(
    device: DeviceBase,
    resource_type: int,
    sides: dict[str, Any],
    Format: Any,
    usage: int,
    pool: int,
    levels: int = 1,
    samples: int = 0,
) -> Texture:
    """``sides`` has the call's size arguments by name. ``levels`` is 0 for a full chain."""
    driver, code, dimension = (
        device._context.driver,
        arguments.dword(Format, "Format"),
        _DIMENSIONS.get(resource_type, FLAT),
    )
    largest = driver.max_volume_size if dimension == VOLUME else driver.max_texture_size
    size = _size(sides, MAX_IMAGE_BYTES if pool == D3DPOOL_SCRATCH else largest)  # The device never sees scratch.
    usage = _usage_in_effect(usage, code, resource_type, pool)
    if (
        reason := format_support.refusal(code, resource_type, usage)
        if code in FORMATS
        else "is not a format for images"
    ):
        raise invalid_call(f"Format {D3DFORMAT.name_of(code)} {reason}")
    generates_mips = bool(usage & D3DUSAGE_AUTOGENMIPMAP)
    if generates_mips and (levels > 1 or pool == D3DPOOL_SYSTEMMEM):
        raise invalid_call("D3DUSAGE_AUTOGENMIPMAP needs Levels to be 0 or 1, and the default or managed pool")
    storage = Texture(
        device._context,
        FORMATS[code],
        size,
        dimension,
        1 if generates_mips else min(levels or 32, Size(*size).full_level_count),
        samples=samples,
        is_target=bool(usage & TARGET_USAGES),
        generates_mips=generates_mips and format_support.can_generate_mips(code),
    )
    if storage.byte_count > MAX_IMAGE_BYTES:
        code = D3DERR_OUTOFVIDEOMEMORY if pool == D3DPOOL_DEFAULT else E_OUTOFMEMORY
        raise failure(code, f"it would take {storage.byte_count} bytes; the limit is {MAX_IMAGE_BYTES}")
    device._image_pools[storage] = pool
    return storage


def new_target(
    device: DeviceBase, sides: dict[str, Any], Format: Any, usage: int, MultiSample: Any, Quality: Any, lockable: bool
) -> Subresource:
    """A render target or depth surface."""
    kind, quality = arguments.dword(MultiSample, "MultiSample"), arguments.dword(Quality, "MultisampleQuality")
    max_samples = device._context.driver.max_samples
    levels, counts = format_support.quality_levels(kind, max_samples), format_support.sample_counts(max_samples)
    if not levels:
        code = D3DERR_INVALIDCALL if kind > D3DMULTISAMPLE_16_SAMPLES else D3DERR_NOTAVAILABLE
        raise failure(code, f"the multisample type is {kind}; this driver has sample counts {counts}")
    if quality >= levels and not kind:  # Games rely on it, as Gallium Nine's report 340 found.
        tolerate("multisample-quality", f"The multisample quality is {quality} without multisampling. It is ignored.")
        quality = 0
    if quality >= levels:
        raise invalid_call(f"the multisample quality is {quality}; it must be below {levels}")
    if kind and lockable:
        raise invalid_call("a multisampled surface cannot be lockable; StretchRect it to one that is not multisampled")
    samples = counts[quality] if kind == D3DMULTISAMPLE_NONMASKABLE else kind
    storage = new_storage(device, D3DRTYPE_SURFACE, sides, Format, usage, D3DPOOL_DEFAULT, samples=samples)
    subresource = Subresource(storage.image(), usage, D3DPOOL_DEFAULT, lockable)
    subresource.multisampling = kind, quality
    return subresource


def new_depth_surface(
    device: DeviceBase, sides: dict[str, Any], Format: Any, MultiSample: Any, Quality: Any
) -> Subresource:
    lockable = arguments.dword(Format, "Format") in format_support.LOCKABLE_DEPTH_FORMATS
    return new_target(device, sides, Format, D3DUSAGE_DEPTHSTENCIL, MultiSample, Quality, lockable)
