"""Which formats can do what. The ``Check*`` calls and the ``Create*`` calls both ask here."""

from d3d2gl.api.names import *
from d3d2gl.backend.texture_formats import DEPTH, RENDERABLE, has_srgb
from d3d2gl.formats import FORMATS, Kind
from d3d2gl.state.vendor_codes import FEATURE_FORMATS

DISPLAY_FORMATS = D3DFMT_X8R8G8B8, D3DFMT_R5G6B5, D3DFMT_X1R5G5B5, D3DFMT_A2R10G10B10
BACK_BUFFER_FORMATS = (*DISPLAY_FORMATS, D3DFMT_A8R8G8B8, D3DFMT_A1R5G5B5)
LOCKABLE_DEPTH_FORMATS = D3DFMT_D16_LOCKABLE, D3DFMT_D32F_LOCKABLE
_IMAGE_TYPES = D3DRTYPE_SURFACE, D3DRTYPE_TEXTURE, D3DRTYPE_CUBETEXTURE, D3DRTYPE_VOLUME, D3DRTYPE_VOLUMETEXTURE
TARGET_USAGES = D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL
#: Usages that mean something only to ``CheckDeviceFormat``.
QUESTIONS = (
    D3DUSAGE_QUERY_FILTER | D3DUSAGE_QUERY_LEGACYBUMPMAP | D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING | D3DUSAGE_DMAP
    | D3DUSAGE_QUERY_SRGBREAD | D3DUSAGE_QUERY_SRGBWRITE | D3DUSAGE_QUERY_VERTEXTEXTURE | D3DUSAGE_QUERY_WRAPANDMIP
)  # fmt: skip


def refusal(code: int, resource_type: int, usage: int) -> str | None:
    """Why an image cannot have this format; None if it can, or if the format names a feature that exists."""
    if code in FEATURE_FORMATS and resource_type == D3DRTYPE_SURFACE and not usage & D3DUSAGE_AUTOGENMIPMAP:
        return None
    pixel_format = FORMATS.get(code)
    if pixel_format is None or resource_type not in _IMAGE_TYPES:
        return "is not a format for images"
    is_volume = resource_type in (D3DRTYPE_VOLUME, D3DRTYPE_VOLUMETEXTURE)
    is_depth, is_null = pixel_format.kind is Kind.DEPTH, pixel_format.kind is Kind.NULL
    faults = {
        "is not a supported depth format; use D3DFMT_D24S8": (is_depth or usage & D3DUSAGE_DEPTHSTENCIL)
        and code not in DEPTH,
        "is a depth format, which needs D3DUSAGE_DEPTHSTENCIL and a surface or a 2D texture": is_depth
        and (resource_type not in (D3DRTYPE_SURFACE, D3DRTYPE_TEXTURE) or not usage & D3DUSAGE_DEPTHSTENCIL),
        "cannot be rendered to; use D3DFMT_A8R8G8B8": code not in RENDERABLE
        and usage & (D3DUSAGE_RENDERTARGET | (0 if is_depth else D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING)),
        "can only be a render target": is_null and not usage & D3DUSAGE_RENDERTARGET,
        "can only be an offscreen plain surface": pixel_format.is_planar and resource_type != D3DRTYPE_SURFACE,
        "cannot be a target, or have generated levels, in a volume": is_volume
        and usage & (TARGET_USAGES | D3DUSAGE_AUTOGENMIPMAP),
        "has no sRGB form": usage & (D3DUSAGE_QUERY_SRGBREAD | D3DUSAGE_QUERY_SRGBWRITE) and not has_srgb(pixel_format),
        "cannot be written as sRGB": usage & D3DUSAGE_QUERY_SRGBWRITE and code not in RENDERABLE,
        "is not a bump format": usage & D3DUSAGE_QUERY_LEGACYBUMPMAP and pixel_format.kind is not Kind.SIGNED,
        "cannot be a displacement map": usage & D3DUSAGE_DMAP,
    }
    return next((reason for reason, applies in faults.items() if applies), None)


def can_generate_mips(code: int) -> bool:
    return FORMATS[code].kind not in (Kind.DEPTH, Kind.NULL, Kind.SIGNED)


def can_convert(source: int, target: int) -> bool:
    """Whether ``StretchRect`` goes from one colour format to the other."""
    if source not in FORMATS or FORMATS[source].kind in (Kind.DEPTH, Kind.NULL):
        return False
    return source == target or (target in RENDERABLE and target != D3DFMT_NULL)


def sample_counts(max_samples: int) -> list[int]:
    """Also the quality levels of ``D3DMULTISAMPLE_NONMASKABLE``."""
    return [count for count in (2, 4, 8, 16) if count <= max_samples]


def quality_levels(multisample_type: int, max_samples: int) -> int:
    """0 if the type is not available."""
    counts = sample_counts(max_samples)
    if multisample_type == D3DMULTISAMPLE_NONMASKABLE:
        return len(counts)
    return int(multisample_type in (D3DMULTISAMPLE_NONE, *counts))
