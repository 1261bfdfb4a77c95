"""Direct3D itself: the device, its resources, the macros and ``D3DPERF``."""

import numpy as np
from robustness.api_values.makers import *
from robustness.drawing_kit import *

from d3d2gl import *
from d3d2gl.state import tables

PACKAGES = "d3d2gl.frontend", "d3d2gl.api", "d3d2gl.translate"
BEHAVIOURS = [
    D3DCREATE_HARDWARE_VERTEXPROCESSING,
    D3DCREATE_SOFTWARE_VERTEXPROCESSING,
    D3DCREATE_MIXED_VERTEXPROCESSING,
    D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED,
]


def present_parameters(walk):
    changes = [
        {},
        {"BackBufferCount": 2, "SwapEffect": D3DSWAPEFFECT_FLIP},
        {"MultiSampleType": D3DMULTISAMPLE_4_SAMPLES},
        {"EnableAutoDepthStencil": False, "BackBufferWidth": 8, "BackBufferHeight": 8},
        {"Flags": D3DPRESENTFLAG_LOCKABLE_BACKBUFFER, "BackBufferFormat": D3DFMT_R5G6B5},
        {"Windowed": False, "AutoDepthStencilFormat": D3DFMT_D16},
    ]
    return parameters(**walk.random.choice(changes))


def state_value(walk):
    choose = walk.random.choice
    return choose([0, 1, 1, 2, 3, choose(range(28)), walk.random.getrandbits(32), walk.random.random(), 0x10000, 0x103])


def shader(*sources):
    return lambda walk: assembled(walk.random.choice(sources))


RIGHT = {
    r"CreateVertexShader\.pFunction": shader(*VERTEX_SHADERS),
    r"CreatePixelShader\.pFunction": shader(*PIXEL_SHADERS),
    r"SetVertexShader\.pShader": an(IDirect3DVertexShader9, or_none=True),
    r"SetPixelShader\.pShader": an(IDirect3DPixelShader9, or_none=True),
    r"\.wszName": one_of("sky", b"sky", None),
    r"\.pNewZStencil": an(IDirect3DSurface9, or_none=True),
    r"(surface_to_array|save_png)\.source": an(IDirect3DSurface9 | IDirect3DVolume9 | IDirect3DBaseTexture9),
    r"\.(pStreamData|pDestBuffer)": an(IDirect3DVertexBuffer9),
    r"SetIndices\.pIndexData": an(IDirect3DIndexBuffer9),
    r"SetVertexDeclaration\.pDecl": an(IDirect3DVertexDeclaration9),
    r"\.pVertexDecl": an(IDirect3DVertexDeclaration9, or_none=True),
    r"SetPrivateData\.pData": lambda walk: walk.random.choice([b"private!", walk.pick(IUnknown)]),
    r"SetPrivateData\.Flags": lambda walk: D3DSPD_IUNKNOWN * isinstance(walk.earlier[1], IUnknown),
    r"(memcpy|Memory)\.source": noise(16),
    r"Memory\.Destination": noise(64),
    r"\.pIndexData": lambda walk: np.array([walk.random.randrange(8) for _ in range(64)], "u4"),
    r"\.pLight": of_floats(D3DLIGHT9, Type=one_of(1, 2, 3)),
    r"\.pMaterial": of_floats(D3DMATERIAL9),
    r"\.pClipStatus": of_floats(D3DCLIPSTATUS9),
    r"\.pRamp": of_floats(D3DGAMMARAMP),
    r"\.pRects": one_of(None, [(0, 0, 4, 4), D3DRECT(2, 2, 99, 9), (5, 5, 1, 1)]),
    r"SetScissorRect\.pRect": one_of((0, 0, 4, 4), (1, 2, 7, 30)),
    r"\.pPresentationParameters": present_parameters,
    r"\.(hFocusWindow|hDestWindowOverride)": an(Window, or_none=True),
    r"\.(pSharedHandle|pDirtyRegion|pInitializeFunction|pNumSegs|p\w+PatchInfo|hdc|res|pdv)$": one_of(None),
    r"\.BehaviorFlags": one_of(*BEHAVIOURS),
    r"\.(Adapter|iSwapChain|iBackBuffer|MultisampleQuality|MinVertexIndex)$|GetBackBuffer\.Type": one_of(0),
    r"\.(DeviceType|DevType)": one_of(D3DDEVTYPE_HAL),
    r"\.(AdapterFormat|BackBufferFormat)|Adapter\w*\.Format": one_of(D3DFMT_X8R8G8B8),
    r"CreateIndexBuffer\.Format|\.IndexDataFormat": one_of(D3DFMT_INDEX16, D3DFMT_INDEX32),
    r"CreateDepthStencilSurface\.Format": one_of(D3DFMT_D24S8, D3DFMT_D16, D3DFMT_D16_LOCKABLE, D3DFMT_D24X8),
    r"\.MultiSample": one_of(0, 0, 0, 1, 4),
    r"Buffer\.Length": one_of(64, 1024, 4096),
    # Windows lets draws and locks run past a buffer, and those in the stock have 1,024 to 4,096 bytes.
    r"\.(OffsetInBytes|OffsetToLock|SizeToLock)": one_of(0, 0, 0, 0, 16, 6, 1020, 4090, 5000),
    r"Draw(Indexed)?Primitive\.(PrimitiveCount|NumVertices)|\.VertexCount": one_of(1, 2, 3, 4, 4, 63, 300),
    r"\.(StartVertex|[sS]tartIndex|SrcStartIndex|DestIndex)": one_of(0, 0, 0, 0, 1, 2, 62, 510, 5000),
    r"\.BaseVertexIndex": one_of(0, 0, 0, 1, -2, 60, 5000),
    r"MAKEFOURCC\.": one_of("A", 66),
    r"\.(PrimitiveType|primitive_type)": one_of(1, 2, 3, 4, 4, 5, 6),
    r"RenderState\.State": one_of(*tables.RENDER_STATES),
    r"Transform\.State": one_of(D3DTS_WORLD, D3DTS_WORLD, D3DTS_VIEW, D3DTS_PROJECTION, D3DTS_TEXTURE0, 257),
    r"StageState\.Type": one_of(*tables.STAGE_STATES),
    r"SamplerState\.Type": one_of(*tables.SAMPLER_STATES),
    r"\.Sampler$|Texture\.Stage": one_of(0, 0, 0, 1, 15, D3DVERTEXTEXTURESAMPLER0),
    r"\.Value": state_value,
    r"CreateStateBlock\.Type|\.dwIssueFlags": one_of(1, 2, 3),
    r"CreateQuery\.Type": one_of(8, 9, 9, 10, 11, 12),
    r"\.Setting": one_of(1, 1, 2, D3DSTREAMSOURCE_INDEXEDDATA | 3, D3DSTREAMSOURCE_INSTANCEDATA | 1),
    r"Clear\.Flags": below(8),
}


def stock(device):
    """In the pools and usages that the copying calls need."""
    vertices = np.random.default_rng(0).uniform(-1, 9, 1024).astype("f4")
    kinds = [(0, D3DPOOL_MANAGED), (0, D3DPOOL_SYSTEMMEM), (D3DUSAGE_RENDERTARGET, D3DPOOL_DEFAULT)]
    textures = [device.CreateTexture(8, 8, 0, usage, D3DFMT_A8R8G8B8, pool) for usage, pool in kinds]
    volume = device.CreateVolumeTexture(8, 8, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    return [
        *textures,
        *(texture.GetSurfaceLevel(0) for texture in textures),
        *(volume, volume.GetVolumeLevel(0), device.CreateCubeTexture(8, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)),
        *(vertex_buffer(device, vertices, usage, SCREEN_FVF) for usage in (0, D3DUSAGE_DYNAMIC)),
        *(index_buffer(device, np.arange(512) % 7, dtype) for dtype in ("u2", "u4")),
        device.CreateOffscreenPlainSurface(SIDE, SIDE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM),
        device.CreateDepthStencilSurface(SIDE, SIDE, D3DFMT_D24S8),
        device.CreateVertexDeclaration(fvf_to_declaration(D3DFVF_XYZ | D3DFVF_DIFFUSE)),
        device.CreateVertexShader(assembled(VERTEX_SHADERS[0])),
        device.CreatePixelShader(assembled(PIXEL_SHADERS[0])),
        *(device.CreateQuery(D3DQUERYTYPE_OCCLUSION), device.GetSwapChain(0), Direct3DCreate9()),
        device.CreateStateBlock(D3DSBT_ALL),
    ]
