"""Parameters that mean the same in several areas. An area's own lines come first."""

import ctypes
from pathlib import Path

from robustness.api_values.makers import *

from d3d2gl import *
from d3d2gl.d3dx import *

LOCK_FLAGS = [0, 0, D3DLOCK_DISCARD, D3DLOCK_NOOVERWRITE, D3DLOCK_READONLY, D3DLOCK_NO_DIRTY_UPDATE]
USAGES = [D3DUSAGE_DYNAMIC, D3DUSAGE_RENDERTARGET, D3DUSAGE_DEPTHSTENCIL, D3DUSAGE_AUTOGENMIPMAP, D3DUSAGE_WRITEONLY]

RIGHT = {
    r"\.(pD3DDevice|pDevice)": lambda walk: walk.device,
    r"SetTexture\.pTexture": an(IDirect3DBaseTexture9, or_none=True),
    r"Cube\w*\.p(Texture|CubeTex|CubeMap)$": an(IDirect3DCubeTexture9),
    r"Volume\w*\.pTexture$": an(IDirect3DVolumeTexture9),
    r"\.pTex(ture|ZPos|ZNeg)?$|NormalMap\.pSrcTexture": an(IDirect3DTexture9),
    r"\.p\w+Texture$": an(IDirect3DBaseTexture9),
    r"\.p\w+Volume$": an(IDirect3DVolume9),
    r"\.(p\w*Surface|pRenderTarget|pCursorBitmap)$": an(IDirect3DSurface9),
    r"\.p?Mesh(In)?$": an(ID3DXMesh),
    r"\.(pDestFile|path)$|Save\w+\.pFilename": one_of("saved.out", Path("saved.out"), "no folder/saved.out"),
    r"\.SrcDataSize|\.SizeOfMemory": length_of_last,
    r"\.(pDecl|pDeclaration|Declaration|pVertexElements)$": declaration,
    r"\.(FVF|fvf)$": fvf,
    r"\.(Mesh|IB)?Options": one_of(D3DXMESH_MANAGED, D3DXMESH_SYSTEMMEM, D3DXMESH_32BIT | D3DXMESH_DYNAMIC),
    r"\.(riid|refguid)$": one_of(IID_IUnknown, IID_IUnknown, IID_IDirect3DTexture9, IDirect3DSurface9),
    r"(GetData|GetFunction|GetPrivateData)\.pData|\.pQualityLevels": lambda walk: bytearray(512),
    r"\.(pData|pSrcMemory|pEntries|pOut|destination)$": noise(4096),
    r"\.(pVertexStreamZeroData|pConstantData|pVertexList|pFirstPosition|pIn|pf|pn|pb)$": numbers,
    r"Array\.(pV|pP|pMatrix|pVector)$": numbers,
    r"\.ppMatrix": several(matrix),
    r"\.pViewport": one_of((0, 0, 8, 8, 0, 1), D3DVIEWPORT9(2, 3, 40, 5, 0.5, 0.25), (0, 0, 0, 0, 0, 0)),
    r"\.(pM\d?|pMatrix|pTransform|pWorld|pView|pProjection)$": matrix,
    r"\.(pPlane|pVector)$": floats(4),
    r"\.p(Ray\w+|Center|Position)$": floats(3),
    r"\.pDeterminant": lambda walk: ctypes.c_float(),
    r"\.p\w*Palette$": or_null(lambda walk: (PALETTEENTRY * 256)()),
    r"\.p\w*Rect$": rectangle,
    r"\.p\w*Box$": one_of(None, (0, 0, 4, 4, 0, 1), D3DBOX(1, 1, 2, 3, 1, 2)),
    r"\.(pDestPoint|lpPoint)": one_of((0, 0), POINT(4, 4)),
    r"\.h[Ww]nd": an(Window),
    r"\.DepthStencilFormat": one_of(D3DFMT_D24S8, D3DFMT_D16),
    r"\.\w*Format$": pixel_format,
    r"\.Usage": one_of(0, 0, 0, 0, *USAGES, D3DUSAGE_RENDERTARGET | D3DUSAGE_AUTOGENMIPMAP),
    r"\.Pool": one_of(0, 0, 0, 1, 2, 2, 3),
    r"\.(Width|Height|EdgeLength|Size|width|height)$": one_of(8, 8, 8, 8, 32, 1, 5),
    r"\.(Depth|Slices|Stacks|Sides|Rings|NumFaces|NumVertices)$": one_of(3, 4, 8),
    r"\.(\w*Stride|Src\w*Pitch)$": one_of(32, 64, 64, 64, 16, 4),
    r"Lock\w*\.Flags": one_of(*LOCK_FLAGS),
    r"D3DX.*\.(Mip)?Filter": one_of(D3DX_DEFAULT, 1, 2, 3, 4, 5, 3 | D3DX_FILTER_DITHER | D3DX_FILTER_SRGB),
    r"\.(Color|color|col|ColorKey|dwPattern)$": lambda walk: walk.random.choice([0, walk.random.getrandbits(32)]),
    r"\.(PrimitiveCount|VertexCount|dwVertexListCount)": one_of(1, 2, 3, 4),
    r"\.Order": one_of(2, 3, 4, 5, 6),
}
