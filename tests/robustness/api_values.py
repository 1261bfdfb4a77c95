"""Arguments for any public call: right ones by the parameter's name, and wrong ones for every parameter alike."""

import ctypes
import math
import re
import struct
from pathlib import Path

import numpy as np
from robustness.drawing_kit import PIXEL_SHADERS, VERTEX_SHADERS, assembled, parameters
from shaders.ctab import EVERY_KIND, shader_with

from d3d2gl import *
from d3d2gl.d3dx import *
from d3d2gl.formats import FORMATS
from d3d2gl.state import tables

X_FILE = b"xof 0303txt 0032\nMesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; }"
POSITIONS = [D3DFVF_XYZ, D3DFVF_XYZ, D3DFVF_XYZRHW, D3DFVF_XYZW, D3DFVF_XYZB2, D3DFVF_XYZB3 | D3DFVF_LASTBETA_UBYTE4]
FVF_PARTS = [D3DFVF_DIFFUSE, D3DFVF_NORMAL, D3DFVF_SPECULAR, D3DFVF_PSIZE, D3DFVF_TEX1, D3DFVF_TEX2]
LOCK_FLAGS = [0, 0, D3DLOCK_DISCARD, D3DLOCK_NOOVERWRITE, D3DLOCK_READONLY, D3DLOCK_NO_DIRTY_UPDATE]
USAGES = [D3DUSAGE_DYNAMIC, D3DUSAGE_RENDERTARGET, D3DUSAGE_DEPTHSTENCIL, D3DUSAGE_AUTOGENMIPMAP, D3DUSAGE_WRITEONLY]
BEHAVIOURS = [
    D3DCREATE_HARDWARE_VERTEXPROCESSING,
    D3DCREATE_SOFTWARE_VERTEXPROCESSING,
    D3DCREATE_MIXED_VERTEXPROCESSING,
    D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED,
]
ODD_FLOATS = [math.nan, math.inf, -math.inf, 1e39, -1e30, 1e-42, -0.0, -1.0, 0.5, 1e308]
ODD_INTEGERS = [-1, 0, 1, 3, 7, 17, 255, 256, 1_000_000, 2**31 - 1, 2**31, -(2**31), 2**32 - 1, 2**32, 2**64, 10**400]


def one_of(*values):
    return lambda walk: walk.random.choice(values)


def below(limit):
    return lambda walk: walk.random.randrange(limit)


def an(interface, or_none=False):
    return lambda walk: None if or_none and walk.random.random() < 0.3 else walk.pick(interface)


def floats(count):
    return lambda walk: [walk.random.uniform(-1, 1) for _ in range(count)]


def noise(size):
    return lambda walk: bytearray(walk.random.randbytes(size))


def numbers(walk):
    return np.random.default_rng(walk.random.getrandbits(32)).uniform(-1, 9, 1024).astype("f4")


def of_floats(kind, **fields):
    def make(walk):
        value = kind.from_buffer_copy(numbers(walk))
        for name, field in fields.items():
            setattr(value, name, field(walk))
        return value

    return make


def matrix(walk):
    return D3DXMatrixRotationZ(walk.random.random()) if walk.random.random() < 0.6 else D3DXMATRIX(*floats(16)(walk))


def rectangle(walk):
    return walk.random.choice([None, None, (0, 0, 4, 4), RECT(4, 4, 8, 8), (1, 2, 3, 5), (0, 0, 1, 1)])


def fvf(walk):
    return walk.random.choice(POSITIONS) | sum(walk.random.sample(FVF_PARTS, walk.random.randrange(3)))


def declaration(walk):
    below = walk.random.randrange
    if below(2):
        return fvf_to_declaration(D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1)
    others = [D3DVERTEXELEMENT9(below(2), 12 + 8 * n, below(17), 0, below(14), below(2)) for n in range(below(4))]
    position = D3DVERTEXELEMENT9(0, 0, walk.random.choice([2, 2, below(17)]), 0, D3DDECLUSAGE_POSITION, 0)
    return [position, *sorted(others, key=lambda element: element.Stream), D3DDECL_END()]


def pixel_format(walk):
    usual = [D3DFMT_A8R8G8B8] * 4 + [D3DFMT_X8R8G8B8, D3DFMT_DXT1, D3DFMT_D24S8]
    return walk.random.choice(usual if walk.random.random() < 0.6 else sorted(FORMATS))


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


def image_file(walk):
    return walk.random.choice(["flat.png", "flat.dds", "cube.dds", "volume.dds"])


def mesh_adjacency(walk):
    return np.full(3 * 12, 0xFFFFFFFF, "u4")


#: The first pattern that matches ``Call.parameter`` gives its right values. Plain floats and ints need no line.
RIGHT = {
    r"CreateVertexShader\.pFunction": shader(*VERTEX_SHADERS),
    r"CreatePixelShader\.pFunction": shader(*PIXEL_SHADERS),
    r"D3DXFill.*\.pFunction": one_of(lambda *_: (1, 0.5, 0, 1), lambda *_: (math.nan, 9, -1, math.inf), lambda *_: 1),
    r"\.pFunction|Disassemble.*\.pShader": one_of(shader_with(EVERY_KIND), assembled(VERTEX_SHADERS[1])),
    r"SetVertexShader\.pShader": an(IDirect3DVertexShader9, or_none=True),
    r"SetPixelShader\.pShader": an(IDirect3DPixelShader9, or_none=True),
    r"Assemble.*\.pSrcData": one_of(*VERTEX_SHADERS, *PIXEL_SHADERS),
    r"Assemble.*\.pSrcFile": one_of("shader.vsh"),
    r"\.pSrcFile": image_file,
    r"\.pSrcData$": lambda walk: Path(image_file(walk)).read_bytes(),
    r"\.SrcDataSize": lambda walk: len(walk.earlier[-1]),
    r"\.(pDestFile|path)": one_of("saved.out", Path("saved.out"), "no folder/saved.out"),
    r"\.pFilename": one_of("mesh.x"),
    r"\.Memory": one_of(X_FILE),
    r"\.SizeOfMemory": one_of(len(X_FILE)),
    r"FontResource.*\.name": one_of("font.ttf"),
    r"\.(pFacename|pString|lpString|title)": one_of("Arial", "two\nlines\t&", "é漢😀", ""),
    r"\.wszName": one_of("sky", b"sky", None),
    r"\.(hConstant|pName)": lambda walk: walk.random.choice([*(row[0] for row in EVERY_KIND), "lights[1].kind"]),
    r"GetConstant\w*\.Index|Text\w*\.Count": one_of(0, 1),
    r"\.pDesc": lambda walk: D3DXFONT_DESC(Height=12, FaceName="Arial"),
    r"\.(pD3DDevice|pDevice)": lambda walk: walk.device,
    r"SetTexture\.pTexture": an(IDirect3DBaseTexture9, or_none=True),
    r"Cube\w*\.pTexture": an(IDirect3DCubeTexture9),
    r"Volume\w*\.pTexture": an(IDirect3DVolumeTexture9),
    r"\.pTexture|NormalMap\.pSrcTexture": an(IDirect3DTexture9),
    r"\.p\w+Texture$": an(IDirect3DBaseTexture9),
    r"\.p\w+Volume$": an(IDirect3DVolume9),
    r"\.pNewZStencil": an(IDirect3DSurface9, or_none=True),
    r"\.(p\w*Surface|pRenderTarget|pCursorBitmap)$": an(IDirect3DSurface9),
    r"(surface_to_array|save_png)\.source": an(IDirect3DSurface9 | IDirect3DVolume9 | IDirect3DBaseTexture9),
    r"\.(pStreamData|pDestBuffer)": an(IDirect3DVertexBuffer9),
    r"SetIndices\.pIndexData": an(IDirect3DIndexBuffer9),
    r"SetVertexDeclaration\.pDecl": an(IDirect3DVertexDeclaration9),
    r"\.pVertexDecl": an(IDirect3DVertexDeclaration9, or_none=True),
    r"\.pMesh": an(ID3DXMesh),
    r"\.pSprite": an(ID3DXSprite, or_none=True),
    r"\.(pDecl|pDeclaration|Declaration|pVertexElements)$": declaration,
    r"\.(FVF|fvf)$": fvf,
    r"\.(pAdjacency|pAdjacencyIn)": mesh_adjacency,
    r"\.pPRep": one_of(None, np.arange(24, dtype="u4")),
    r"\.pAttribTable": lambda walk: [D3DXATTRIBUTERANGE(0, 0, 2, 0, 4), D3DXATTRIBUTERANGE(1, 2, 3, 0, 8)],
    r"\.pEpsilons": of_floats(D3DXWELDEPSILONS),
    r"\.Options": one_of(D3DXMESH_MANAGED, D3DXMESH_SYSTEMMEM, D3DXMESH_32BIT | D3DXMESH_DYNAMIC),
    r"Optimize\w*\.Flags": one_of(D3DXMESHOPT_ATTRSORT, D3DXMESHOPT_COMPACT, D3DXMESHOPT_VERTEXCACHE),
    r"\.(riid|refguid)": one_of(IID_IUnknown, IID_IUnknown, IID_IDirect3DTexture9, IDirect3DSurface9),
    r"SetPrivateData\.pData": lambda walk: walk.random.choice([b"private!", walk.pick(IUnknown)]),
    r"SetPrivateData\.Flags": one_of(0, D3DSPD_IUNKNOWN),
    r"(GetData|GetFunction|GetPrivateData)\.pData|\.pQualityLevels": lambda walk: bytearray(512),
    r"\.(pData|pSrcMemory|pEntries|pOut|destination)$": noise(4096),
    r"memcpy\.source": noise(16),
    r"\.pIndexData": lambda walk: np.array([walk.random.randrange(8) for _ in range(64)], "u4"),
    r"\.(pVertexStreamZeroData|pConstantData|pVertexList|pFirstPosition|pIn|pf|pn|pb)$": numbers,
    r"Array\.(pV|pP|pMatrix|pVector)$": numbers,
    r"\.ppMatrix": lambda walk: [matrix(walk) for _ in range(4)],
    r"\.pViewport": one_of((0, 0, 8, 8, 0, 1), D3DVIEWPORT9(2, 3, 40, 5, 0.5, 0.25), (0, 0, 0, 0, 0, 0)),
    r"\.(pM\d?|pMatrix|pTransform|pWorld|pView|pProjection)$": matrix,
    r"Transformation2D\.p": floats(2),
    r"Color\w*\.pC|Quaternion\w*\.p[ABC]$|\.(pQ\d?|pP|pPlane|pRotation|pScalingRotation|pVector)$": floats(4),
    r"Shadow\.pLight|D3DXVec4\w*\.p|PlaneDot\.pV": floats(4),
    r"D3DXVec2\w*\.p": floats(2),
    r"\.p(\d|[VT]\d?|At|Eye|Up|Min|Max|Normal|Point|Ray\w+|\w*Center|Position|Scaling|Translation)$": floats(3),
    r"\.pLight": of_floats(D3DLIGHT9, Type=one_of(1, 2, 3)),
    r"\.pMaterial": of_floats(D3DMATERIAL9),
    r"\.pClipStatus": of_floats(D3DCLIPSTATUS9),
    r"\.pRamp": of_floats(D3DGAMMARAMP),
    r"\.pSrcInfo": lambda walk: D3DXIMAGE_INFO(),
    r"\.pDeterminant": lambda walk: ctypes.c_float(),
    r"\.p\w*Palette$": lambda walk: walk.random.choice([None, (PALETTEENTRY * 256)()]),
    r"\.pRects": one_of(None, [(0, 0, 4, 4), D3DRECT(2, 2, 99, 9), (5, 5, 1, 1)]),
    r"FromMemory\.pSrcRect|SetScissorRect\.pRect": one_of((0, 0, 4, 4), (1, 2, 7, 30)),
    r"\.p\w*Rect$": rectangle,
    r"FromMemory\.pSrcBox": one_of((0, 0, 4, 4, 0, 2)),
    r"\.p\w*Box$": one_of(None, (0, 0, 4, 4, 0, 1), D3DBOX(1, 1, 2, 3, 1, 2)),
    r"\.(pDestPoint|lpPoint)": one_of((0, 0), POINT(4, 4)),
    r"\.pPresentationParameters": present_parameters,
    r"\.hWnd": an(Window),
    r"\.(hFocusWindow|hDestWindowOverride)": an(Window, or_none=True),
    r"\.(pSharedHandle|pDirtyRegion|pInitializeFunction|pNumSegs|p\w+PatchInfo|hdc|res|pdv)$": one_of(None),
    r"\.(pDefines|pInclude|pComments|SrcDataLen)$": one_of(None),
    r"\.BehaviorFlags": one_of(*BEHAVIOURS),
    r"\.(Adapter|iSwapChain|iBackBuffer|MultisampleQuality|MinVertexIndex)$|GetBackBuffer\.Type": one_of(0),
    r"\.(DeviceType|DevType)": one_of(D3DDEVTYPE_HAL),
    r"\.(AdapterFormat|BackBufferFormat)|Adapter\w*\.Format": one_of(D3DFMT_X8R8G8B8),
    r"CreateIndexBuffer\.Format|\.IndexDataFormat": one_of(D3DFMT_INDEX16, D3DFMT_INDEX32),
    r"CreateDepthStencilSurface\.Format": one_of(D3DFMT_D24S8, D3DFMT_D16, D3DFMT_D16_LOCKABLE, D3DFMT_D24X8),
    r"DrawText\w*\.Format": lambda walk: walk.random.getrandbits(11),
    r"\.DestFormat": below(9),
    r"\.\w*Format$": pixel_format,
    r"\.MultiSample": one_of(0, 0, 0, 1, 4),
    r"\.Usage": one_of(0, 0, 0, 0, *USAGES, D3DUSAGE_RENDERTARGET | D3DUSAGE_AUTOGENMIPMAP),
    r"\.Pool": one_of(0, 0, 0, 1, 2, 2, 3),
    r"Buffer\.Length": one_of(64, 1024, 4096),
    r"\.(Width|Height|EdgeLength|Size|width|height)$": one_of(8, 8, 8, 8, 32, 1, 5),
    r"\.(Depth|Slices|Stacks|Sides|Rings|NumFaces|NumVertices)$": one_of(3, 4, 8),
    r"\.(\w*Stride|Src\w*Pitch)$": one_of(32, 64, 64, 64, 16, 4),
    r"\.(OffsetInBytes|OffsetToLock|SizeToLock)": one_of(0, 0, 0, 16, 6),
    r"Lock\w*\.Flags": one_of(*LOCK_FLAGS),
    r"D3DX\w+\.(Mip)?Filter": one_of(D3DX_DEFAULT, 1, 2, 3, 4, 5, 3 | D3DX_FILTER_DITHER | D3DX_FILTER_SRGB),
    r"\.(Color|color|ColorKey|dwPattern)$": lambda walk: walk.random.choice([0, walk.random.getrandbits(32)]),
    r"\.Channel": one_of(1, 2, 4, 8, 16),
    r"\.FourCC": one_of(MAKEFOURCC(*"CTAB")),
    r"MAKEFOURCC\.": one_of("A", 66),
    r"\.(PrimitiveType|primitive_type)": one_of(1, 2, 3, 4, 4, 5, 6),
    r"\.(PrimitiveCount|VertexCount|dwVertexListCount)": one_of(1, 2, 3, 4),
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
    r"Begin\.Flags": below(256),
    r"\.(lpKeyState|hinst|lpModuleName|punkOuter)": one_of(None),
    r"\.riidltf": one_of(IID_IDirectInput8),
    r"\.dwVersion": one_of(DIRECTINPUT_VERSION),
    r"\.message": one_of(MSG(WM_KEYDOWN, VK_UP), MSG(WM_CHAR, char="é"), MSG(WM_SIZE)),
    r"\.rgba": lambda walk: np.zeros((4, 4, 4), "u1"),
}


def right_values(call, parameter):
    """What makes right values for this parameter, or None if nobody has said."""
    for pattern, make in RIGHT.items():
        if re.search(pattern, f"{call}.{parameter.name}"):
            return make
    annotation = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    if annotation == "float":
        return lambda walk: walk.random.uniform(0, 2)
    return one_of(0, 0, 0, 1, 1, 2) if re.match("int|bool", annotation) else None


def _released_view():
    with memoryview(bytearray(64)) as view:
        return view


def _strangers():
    return [
        *(None, True, "", "text", "a\0\ud800", b"", b"\xff" * 3, bytes(4096), b"\xff" * 4096, bytearray(7), 1j),
        *([], (), {}, {1}, [None] * 4, ["a"] * 16, [[1, 2], [3]], [10**400] * 16, range(4), object(), len, RECT),
        *(np.float32("nan"), np.int64(-1), np.uint64(2**64 - 1), np.True_, np.array(2), np.zeros(0), np.zeros((3, 0))),
        *(np.full(16, np.nan), np.full((4, 4), 1e300), np.arange(4096)[::-2], np.array([None] * 4), np.array(["a"])),
        *(np.ones(64, complex), np.ones(64, ">f4"), np.ones((16, 16), "f4").T, _released_view()),
        *(ctypes.c_int(-1), ctypes.c_uint(1), ctypes.c_float(math.nan), ctypes.c_void_p(8), ctypes.c_char_p(b"a")),
        *(ctypes.byref(ctypes.c_void_p()), ctypes.pointer(RECT()), ctypes.POINTER(RECT)(), (ctypes.c_float * 3)()),
        *(
            ctypes.cast(8, ctypes.POINTER(D3DMATRIX)),
            D3DMATRIX(),
            D3DXVECTOR3(),
            POINT(),
            [RECT(), 1],
            [RECT(), POINT()],
        ),
    ]


def _damaged(walk, value):
    """Nearly right, so that it gets past the first checks."""
    choose = walk.random.choice
    if isinstance(value, (list, tuple)) and value:
        items, index = list(value), walk.random.randrange(len(value))
        item = items[index]
        items[index] = _damaged(walk, item) if isinstance(item, ctypes.Structure) else choose(ODD_FLOATS + ODD_INTEGERS)
        return choose([items, items, items, items[1:], items * 2, [0] * len(items)])
    if isinstance(value, (ctypes.Structure, bytes, bytearray, np.ndarray)) and len(data := bytearray(value)) >= 4:
        at = 4 * walk.random.randrange(min(len(data) // 4, choose([8, 40, 999])))
        odd_bits = struct.pack("I", choose(ODD_INTEGERS) % 2**32), struct.pack("f", choose(ODD_FLOATS[:3] + [3e38, 0]))
        data[at : at + 4] = choose(odd_bits)
        if isinstance(value, ctypes.Structure):
            return type(value).from_buffer_copy(data)
        return choose([data, data, data[:at], data[:-1]])
    if isinstance(value, float):
        return choose([*ODD_FLOATS, 0.0])
    return choose(ODD_INTEGERS) if isinstance(value, int) else walk.pick_any()


def _other_form(walk, value):
    """The same value as a ctypes or numpy program would pass it."""
    if isinstance(value, ctypes.Structure):
        return walk.random.choice([ctypes.byref, ctypes.pointer, bytes])(value)
    if isinstance(value, float):
        return walk.random.choice([ctypes.c_float, np.float32, np.float64])(value)
    if isinstance(value, int):
        return walk.random.choice([ctypes.c_uint32, np.uint32, np.int64, float, bool])(value)
    return np.array(value) if isinstance(value, (list, tuple)) and value and type(value[0]) in (int, float) else value


def wrong_value(walk, right):
    kind = walk.random.randrange(8)
    if kind < 3:
        return _damaged(walk, right)
    if kind == 3:
        return _other_form(walk, right)
    if kind == 4:
        return walk.random.choice([*ODD_INTEGERS, *ODD_FLOATS, walk.pick_any(), walk.pick_any()])
    return walk.random.choice(_strangers())
