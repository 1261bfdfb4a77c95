"""D3DX's textures, sprites, fonts, lines and render-to helpers."""

import math
from pathlib import Path

from robustness.api_values.makers import *

from d3d2gl import *
from d3d2gl.d3dx import *

PACKAGES = tuple(f"d3d2gl.d3dx.{name}" for name in ("textures", "drawing2d", "rendering", "buffer", "general"))

image_file = one_of("flat.png", "flat.dds", "cube.dds", "volume.dds")

RIGHT = {
    r"D3DXFill.*\.pFunction": one_of(lambda *_: (1, 0.5, 0, 1), lambda *_: (math.nan, 9, -1, math.inf)),
    r"\.pSrcFile": image_file,
    r"\.pSrcData$": lambda walk: Path(image_file(walk)).read_bytes(),
    r"\.pSrcInfo": or_null(lambda walk: D3DXIMAGE_INFO()),
    r"\.DestFormat": below(9),
    r"\.Channel": one_of(1, 2, 4, 8, 16),
    r"FromMemory\.pSrcRect": one_of((0, 0, 4, 4), (1, 2, 7, 30)),
    r"FromMemory\.pSrcBox": one_of((0, 0, 4, 4, 0, 2)),
    r"FontResource.*\.name": one_of("font.ttf"),
    r"FontResource.*\.(res|pdv)": one_of(None),
    r"\.(pFacename|pString)": one_of("Arial", "two\nlines\t&", "é漢😀", ""),
    r"\.pDesc": lambda walk: D3DXFONT_DESC(Height=12, FaceName="Arial"),
    r"\.pSprite": an(ID3DXSprite, or_none=True),
    r"Text\w*\.Count": one_of(0, 1, -1),
    r"DrawText\w*\.Format": lambda walk: walk.random.getrandbits(11),
    r"Begin\.Flags": below(256),
    r"RenderTo\w+\.(Width|Height|Size)": one_of(8),
    r"\.Face": below(6),
}


def write_files(device):
    flat = device.CreateTexture(8, 8, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    cube = device.CreateCubeTexture(8, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    volume = device.CreateVolumeTexture(8, 8, 4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED)
    D3DXSaveTextureToFile("flat.png", D3DXIFF_PNG, flat)
    for name, texture in {"flat.dds": flat, "cube.dds": cube, "volume.dds": volume}.items():
        D3DXSaveTextureToFile(name, D3DXIFF_DDS, texture)


def stock(device):
    return [
        *(D3DXCreateSprite(device), D3DXCreateLine(device), D3DXCreateBuffer(16)),
        D3DXCreateFontIndirect(device, D3DXFONT_DESC(Height=10)),
        D3DXCreateRenderToSurface(device, 8, 8, D3DFMT_A8R8G8B8, True, D3DFMT_D16),
        D3DXCreateRenderToEnvMap(device, 8, 1, D3DFMT_A8R8G8B8, False, D3DFMT_UNKNOWN),
    ]
