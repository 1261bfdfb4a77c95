"""``D3DCAPS9``: what d3d2gl does, within the driver's limits."""

from functools import cache

from d3d2gl.api import constants
from d3d2gl.api.names import *
from d3d2gl.backend.native import Driver
from d3d2gl.state import device_state, tables
from d3d2gl.translate.layout import MAX_STRIDE
from d3d2gl.translate.shapes import MAX_PRIMITIVE_COUNT, MAX_VERTEX_INDEX


def _flags(prefix: str, names: str) -> int:
    return sum({getattr(constants, f"{prefix}_{name}") for name in names.split()})


def _all_flags(prefix: str, but: str = "") -> int:
    every = sum({value for name, value in vars(constants).items() if name.startswith(prefix + "_")})
    return int(every) - _flags(prefix, but)


def device_caps(device_type: int, driver: Driver) -> D3DCAPS9:
    """The caller's own copy."""
    return D3DCAPS9.from_buffer_copy(_caps(device_type, driver))


@cache
def _caps(device_type: int, driver: Driver) -> D3DCAPS9:
    anisotropic = driver.max_anisotropy > 1
    plain_filters = _flags("D3DPTFILTERCAPS", "MINFPOINT MINFLINEAR MAGFPOINT MAGFLINEAR")
    filters = plain_filters | _flags(
        "D3DPTFILTERCAPS", "MIPFPOINT MIPFLINEAR" + anisotropic * " MINFANISOTROPIC MAGFANISOTROPIC"
    )
    blend_factors = _all_flags("D3DPBLENDCAPS", but="SRCCOLOR2 INVSRCCOLOR2")
    return D3DCAPS9(
        DeviceType=device_type,
        Caps2=_flags("D3DCAPS2", "FULLSCREENGAMMA DYNAMICTEXTURES CANAUTOGENMIPMAP"),
        Caps3=_flags("D3DCAPS3", "ALPHA_FULLSCREEN_FLIP_OR_DISCARD COPY_TO_VIDMEM COPY_TO_SYSTEMMEM"),
        PresentationIntervals=_all_flags("D3DPRESENT_INTERVAL"),
        CursorCaps=_all_flags("D3DCURSORCAPS"),
        DevCaps=_all_flags(
            "D3DDEVCAPS", but="SEPARATETEXTUREMEMORIES QUINTICRTPATCHES RTPATCHES RTPATCHHANDLEZERO NPATCHES"
        ),
        PrimitiveMiscCaps=_all_flags(
            "D3DPMISCCAPS",
            but="LINEPATTERNREP CLIPPLANESCALEDPOINTS NULLREFERENCE FOGVERTEXCLAMPED",
        ),
        RasterCaps=_all_flags("D3DPRASTERCAPS", but="ZBUFFERLESSHSR WBUFFER" + (not anisotropic) * " ANISOTROPY"),
        ZCmpCaps=_all_flags("D3DPCMPCAPS"),
        SrcBlendCaps=blend_factors,
        DestBlendCaps=blend_factors & ~_flags("D3DPBLENDCAPS", "BOTHSRCALPHA BOTHINVSRCALPHA"),
        AlphaCmpCaps=_all_flags("D3DPCMPCAPS"),
        ShadeCaps=_all_flags("D3DPSHADECAPS"),
        TextureCaps=_all_flags(
            "D3DPTEXTURECAPS", but="POW2 SQUAREONLY NONPOW2CONDITIONAL CUBEMAP_POW2 VOLUMEMAP_POW2 NOPROJECTEDBUMPENV"
        ),
        TextureFilterCaps=filters,
        CubeTextureFilterCaps=filters,
        VolumeTextureFilterCaps=filters,
        TextureAddressCaps=_all_flags("D3DPTADDRESSCAPS"),
        VolumeTextureAddressCaps=_all_flags("D3DPTADDRESSCAPS"),
        LineCaps=_all_flags("D3DLINECAPS"),
        MaxTextureWidth=driver.max_texture_size,
        MaxTextureHeight=driver.max_texture_size,
        MaxVolumeExtent=driver.max_volume_size,
        MaxTextureRepeat=8192,
        MaxTextureAspectRatio=driver.max_texture_size,
        MaxAnisotropy=driver.max_anisotropy,
        MaxVertexW=1e10,
        GuardBandLeft=-32768,
        GuardBandTop=-32768,
        GuardBandRight=32768,
        GuardBandBottom=32768,
        StencilCaps=_all_flags("D3DSTENCILCAPS"),
        FVFCaps=tables.STAGE_COUNT | D3DFVFCAPS_PSIZE,
        TextureOpCaps=_all_flags("D3DTEXOPCAPS"),
        MaxTextureBlendStages=tables.STAGE_COUNT,
        MaxSimultaneousTextures=tables.STAGE_COUNT,
        VertexProcessingCaps=_all_flags("D3DVTXPCAPS", but="NO_TEXGEN_NONLOCALVIEWER"),
        MaxActiveLights=tables.ACTIVE_LIGHT_COUNT,
        MaxUserClipPlanes=tables.CLIP_PLANE_COUNT,
        MaxVertexBlendMatrices=4,
        MaxVertexBlendMatrixIndex=255,
        MaxPointSize=tables.MAX_POINT_SIZE,
        MaxPrimitiveCount=MAX_PRIMITIVE_COUNT,
        MaxVertexIndex=MAX_VERTEX_INDEX,
        MaxStreams=tables.STREAM_COUNT,
        MaxStreamStride=MAX_STRIDE,
        VertexShaderVersion=D3DVS_VERSION(3, 0),
        MaxVertexShaderConst=device_state.HARDWARE_VERTEX_CONSTANTS,
        PixelShaderVersion=D3DPS_VERSION(3, 0),
        PixelShader1xMaxValue=8,
        DevCaps2=_flags("D3DDEVCAPS2", "STREAMOFFSET CAN_STRETCHRECT_FROM_TEXTURES VERTEXELEMENTSCANSHARESTREAMOFFSET"),
        NumberOfAdaptersInGroup=1,
        DeclTypes=_all_flags("D3DDTCAPS"),
        NumSimultaneousRTs=D3D_MAX_SIMULTANEOUS_RENDERTARGETS,
        StretchRectFilterCaps=plain_filters,
        VS20Caps=D3DVSHADERCAPS2_0(
            D3DVS20CAPS_PREDICATION,
            D3DVS20_MAX_DYNAMICFLOWCONTROLDEPTH,
            D3DVS20_MAX_NUMTEMPS,
            D3DVS20_MAX_STATICFLOWCONTROLDEPTH,
        ),
        PS20Caps=D3DPSHADERCAPS2_0(
            _all_flags("D3DPS20CAPS"),
            D3DPS20_MAX_DYNAMICFLOWCONTROLDEPTH,
            D3DPS20_MAX_NUMTEMPS,
            D3DPS20_MAX_STATICFLOWCONTROLDEPTH,
            D3DPS20_MAX_NUMINSTRUCTIONSLOTS,
        ),
        VertexTextureFilterCaps=filters,
        MaxVShaderInstructionsExecuted=0xFFFF,
        MaxPShaderInstructionsExecuted=0xFFFF,
        MaxVertexShader30InstructionSlots=D3DMAX30SHADERINSTRUCTIONS,
        MaxPixelShader30InstructionSlots=D3DMAX30SHADERINSTRUCTIONS,
    )
