"""Direct3D 9 on OpenGL. ``from d3d2gl import *`` takes the place of ``#include <d3d9.h>``."""

from types import ModuleType
from typing import TYPE_CHECKING

from d3d2gl.api.names import *
from d3d2gl.backend.counters import Counters as Counters
from d3d2gl.dinput import *
from d3d2gl.frontend.buffers import IDirect3DIndexBuffer9 as IDirect3DIndexBuffer9
from d3d2gl.frontend.buffers import IDirect3DVertexBuffer9 as IDirect3DVertexBuffer9
from d3d2gl.frontend.declaration import IDirect3DVertexDeclaration9 as IDirect3DVertexDeclaration9
from d3d2gl.frontend.device import IDirect3DDevice9 as IDirect3DDevice9
from d3d2gl.frontend.direct3d import Direct3DCreate9 as Direct3DCreate9
from d3d2gl.frontend.direct3d import IDirect3D9 as IDirect3D9
from d3d2gl.frontend.perf import *
from d3d2gl.frontend.pixels import save_png as save_png
from d3d2gl.frontend.pixels import surface_to_array as surface_to_array
from d3d2gl.frontend.query import IDirect3DQuery9 as IDirect3DQuery9
from d3d2gl.frontend.resource import IDirect3DResource9 as IDirect3DResource9
from d3d2gl.frontend.shaders import IDirect3DPixelShader9 as IDirect3DPixelShader9
from d3d2gl.frontend.shaders import IDirect3DVertexShader9 as IDirect3DVertexShader9
from d3d2gl.frontend.state_block import IDirect3DStateBlock9 as IDirect3DStateBlock9
from d3d2gl.frontend.surfaces import IDirect3DSurface9 as IDirect3DSurface9
from d3d2gl.frontend.surfaces import IDirect3DVolume9 as IDirect3DVolume9
from d3d2gl.frontend.swap_chain import IDirect3DSwapChain9 as IDirect3DSwapChain9
from d3d2gl.frontend.textures import IDirect3DBaseTexture9 as IDirect3DBaseTexture9
from d3d2gl.frontend.textures import IDirect3DCubeTexture9 as IDirect3DCubeTexture9
from d3d2gl.frontend.textures import IDirect3DTexture9 as IDirect3DTexture9
from d3d2gl.frontend.textures import IDirect3DVolumeTexture9 as IDirect3DVolumeTexture9
from d3d2gl.frontend.unknown import IUnknown as IUnknown
from d3d2gl.translate.layout import fvf_dtype as fvf_dtype
from d3d2gl.translate.layout import fvf_stride as fvf_stride
from d3d2gl.translate.layout import fvf_to_declaration as fvf_to_declaration
from d3d2gl.window import *

__version__ = "0.3.0"

if not TYPE_CHECKING:  # Type checkers cannot follow a computed list, and need none.
    __all__ = [name for name, value in globals().items() if name[0] != "_" and not isinstance(value, ModuleType)]
    __all__.remove("ModuleType")
    __all__.remove("TYPE_CHECKING")
