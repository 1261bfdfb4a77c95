"""How OpenGL holds each format. Those that it has no twin for are converted with numpy."""

from typing import NamedTuple

from d3d2gl.api.names import *
from d3d2gl.backend.gl_enums import *
from d3d2gl.backend.native import Driver
from d3d2gl.formats import Kind, PixelFormat


class Storage(NamedTuple):
    internal: int
    layout: int = 0
    type: int = 0
    swizzle: str = "rgba"  # Direct3D reads a missing channel as 1.
    converted: bool = False
    #: OpenGL has an alpha channel that Direct3D's format lacks. In a target it is kept at 1, for blending.
    spare_alpha: bool = False

    @property
    def compressed(self) -> bool:
        return not self.layout


SWIZZLES = {"r": GL_RED, "g": GL_GREEN, "b": GL_BLUE, "a": GL_ALPHA, "0": GL_ZERO, "1": GL_ONE}

RENDERABLE = {
    D3DFMT_A8R8G8B8: Storage(GL_RGBA8, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV),
    D3DFMT_X8R8G8B8: Storage(GL_RGB8, GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV),
    D3DFMT_A8B8G8R8: Storage(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE),
    D3DFMT_X8B8G8R8: Storage(GL_RGB8, GL_RGBA, GL_UNSIGNED_BYTE),
    D3DFMT_R5G6B5: Storage(GL_RGB565, GL_RGB, GL_UNSIGNED_SHORT_5_6_5),
    D3DFMT_X1R5G5B5: Storage(GL_RGB5, GL_BGRA, GL_UNSIGNED_SHORT_1_5_5_5_REV),
    D3DFMT_A1R5G5B5: Storage(GL_RGB5_A1, GL_BGRA, GL_UNSIGNED_SHORT_1_5_5_5_REV),
    D3DFMT_A4R4G4B4: Storage(GL_RGBA4, GL_BGRA, GL_UNSIGNED_SHORT_4_4_4_4_REV),
    D3DFMT_X4R4G4B4: Storage(GL_RGB8, GL_BGRA, GL_UNSIGNED_SHORT_4_4_4_4_REV),
    D3DFMT_A2R10G10B10: Storage(GL_RGB10_A2, GL_BGRA, GL_UNSIGNED_INT_2_10_10_10_REV),
    D3DFMT_A2B10G10R10: Storage(GL_RGB10_A2, GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV),
    D3DFMT_G16R16: Storage(GL_RG16, GL_RG, GL_UNSIGNED_SHORT, "rg11"),
    D3DFMT_A16B16G16R16: Storage(GL_RGBA16, GL_RGBA, GL_UNSIGNED_SHORT),
    D3DFMT_R16F: Storage(GL_R16F, GL_RED, GL_HALF_FLOAT, "r111"),
    D3DFMT_G16R16F: Storage(GL_RG16F, GL_RG, GL_HALF_FLOAT, "rg11"),
    D3DFMT_A16B16G16R16F: Storage(GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT),
    D3DFMT_R32F: Storage(GL_R32F, GL_RED, GL_FLOAT, "r111"),
    D3DFMT_G32R32F: Storage(GL_RG32F, GL_RG, GL_FLOAT, "rg11"),
    D3DFMT_A32B32G32R32F: Storage(GL_RGBA32F, GL_RGBA, GL_FLOAT),
    D3DFMT_L8: Storage(GL_R8, GL_RED, GL_UNSIGNED_BYTE, "rrr1"),
    D3DFMT_L16: Storage(GL_R16, GL_RED, GL_UNSIGNED_SHORT, "rrr1"),
    # Blending needs alpha to be in the alpha channel.
    D3DFMT_A8: Storage(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, "000a", converted=True),
    D3DFMT_NULL: Storage(GL_R8, GL_RGBA, GL_UNSIGNED_BYTE),  # Only allocated when nothing else is attached.
}

_DEPTH_16 = Storage(GL_DEPTH_COMPONENT16, GL_DEPTH_COMPONENT, GL_UNSIGNED_SHORT)
_DEPTH_24 = Storage(GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT)
_DEPTH_STENCIL = Storage(GL_DEPTH24_STENCIL8, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8)

#: Depth formats that a sampler reads as numbers. It compares with the others, as shadow maps.
READABLE_DEPTH = {
    D3DFMT_INTZ: _DEPTH_STENCIL._replace(swizzle="rrrr"),
    D3DFMT_DF16: _DEPTH_16._replace(swizzle="r001"),
    D3DFMT_DF24: _DEPTH_24._replace(swizzle="r001"),
}
DEPTH = READABLE_DEPTH | {
    D3DFMT_D16: _DEPTH_16,
    D3DFMT_D16_LOCKABLE: _DEPTH_16,
    D3DFMT_D24X8: _DEPTH_24,
    D3DFMT_D32: _DEPTH_24,
    D3DFMT_D24S8: _DEPTH_STENCIL,
    D3DFMT_D24FS8: _DEPTH_STENCIL,
    D3DFMT_D32F_LOCKABLE: Storage(GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT),
}

_SAMPLED = {
    D3DFMT_R8G8B8: Storage(GL_RGB8, GL_BGR, GL_UNSIGNED_BYTE),
    D3DFMT_A8L8: Storage(GL_RG8, GL_RG, GL_UNSIGNED_BYTE, "rrrg"),
    D3DFMT_V8U8: Storage(GL_RG8_SNORM, GL_RG, GL_BYTE, "rg11"),
    D3DFMT_Q8W8V8U8: Storage(GL_RGBA8_SNORM, GL_RGBA, GL_BYTE),
    D3DFMT_V16U16: Storage(GL_RG16_SNORM, GL_RG, GL_SHORT, "rg11"),
    D3DFMT_Q16W16V16U16: Storage(GL_RGBA16_SNORM, GL_RGBA, GL_SHORT),
}
_S3TC = {
    D3DFMT_DXT1: Storage(GL_COMPRESSED_RGBA_S3TC_DXT1_EXT),
    **dict.fromkeys((D3DFMT_DXT2, D3DFMT_DXT3), Storage(GL_COMPRESSED_RGBA_S3TC_DXT3_EXT)),
    **dict.fromkeys((D3DFMT_DXT4, D3DFMT_DXT5), Storage(GL_COMPRESSED_RGBA_S3TC_DXT5_EXT)),
}
_SRGB_S3TC = {
    GL_COMPRESSED_RGBA_S3TC_DXT1_EXT: GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT1_EXT,
    GL_COMPRESSED_RGBA_S3TC_DXT3_EXT: GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT3_EXT,
    GL_COMPRESSED_RGBA_S3TC_DXT5_EXT: GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT,
}
_NATIVE = RENDERABLE | DEPTH | _SAMPLED
_CONVERTED_TO_BYTES = Storage(GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, converted=True)
_CONVERTED_FROM_YUV = RENDERABLE[D3DFMT_A8R8G8B8]._replace(converted=True)
_CONVERTED_TO_SIGNED = Storage(GL_RGBA16_SNORM, GL_RGBA, GL_FLOAT, converted=True)


def storage_for(pixel_format: PixelFormat, driver: Driver, may_compress: bool, srgb: bool) -> Storage:
    code = pixel_format.code
    if code in _S3TC and may_compress and (driver.has_srgb_s3tc if srgb else driver.has_s3tc):
        return Storage(_SRGB_S3TC[_S3TC[code].internal]) if srgb else _S3TC[code]
    if pixel_format.kind is Kind.YUV:
        return _CONVERTED_FROM_YUV
    storage = _NATIVE.get(code, _CONVERTED_TO_SIGNED if pixel_format.kind is Kind.SIGNED else _CONVERTED_TO_BYTES)
    if srgb:  # A8L8 has its alpha in green, which would be decoded.
        return _widened(_CONVERTED_TO_BYTES if code == D3DFMT_A8L8 else storage, GL_SRGB8_ALPHA8, pixel_format)
    return _widened(storage, GL_RGBA8, pixel_format) if storage.internal in driver.refused_targets else storage


def internal_format(storage: Storage, driver: Driver) -> int:
    """What ``glTexImage`` is given. Mesa takes an unsized format to mean the data's own, and then only copies it."""
    return GL_RGBA if driver.keeps_bgra and storage is RENDERABLE[D3DFMT_A8R8G8B8] else storage.internal


def _widened(storage: Storage, internal: int, pixel_format: PixelFormat) -> Storage:
    """The same texels, held in four channels."""
    if pixel_format.has_alpha:
        return storage._replace(internal=internal)
    return storage._replace(internal=internal, swizzle=storage.swizzle[:3] + "1", spare_alpha=True)


def has_srgb(pixel_format: PixelFormat) -> bool:
    """Colour formats of up to 8 bits a channel, as on Direct3D 9's hardware."""
    is_color = pixel_format.kind in (Kind.UNORM, Kind.LUMINANCE, Kind.PALETTED) or pixel_format.code in _S3TC
    return is_color and pixel_format.max_channel_bits <= 8


def gathered_channel(pixel_format: PixelFormat) -> str:
    """Fetch4 applies to formats with one channel, by the lists of DXVK and Gallium Nine."""
    if pixel_format.code in (*READABLE_DEPTH, D3DFMT_R16F, D3DFMT_R32F, D3DFMT_L8, D3DFMT_L16, D3DFMT_ATI1):
        return "r"
    return "a" if pixel_format.code == D3DFMT_A8 else ""
